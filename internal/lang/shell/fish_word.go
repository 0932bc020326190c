package shell

import (
	"strconv"
	"strings"
)

const (
	fishDigits    = "0123456789"
	fishNameChars = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_" + fishDigits
	// fishPlainChars mean the same to both shells without quotes.
	fishPlainChars = fishNameChars + "-+./:@%="
	fishSeparators = " \t\r\n;|<>)"
)

// fishValue is the kind of value that a word gives or a variable holds.
type fishValue int

const (
	fishText   fishValue = iota // one word, spelled out
	fishOne                     // one word, after expansion
	fishOutput                  // a word for each line that a command prints
	fishList                    // any number of words
)

// fishWord is a translated word.
type fishWord struct {
	bash string
	// text is the word without its quotes, if value is fishText.
	text  string
	value fishValue
}

// keyword returns the text of a word that is spelled out: fish takes "end" for
// a keyword even in quotes.
func (w fishWord) keyword() string {
	if w.value != fishText {
		return ""
	}
	return w.text
}

func joinFish(words []fishWord) string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.bash
	}
	return strings.Join(texts, " ")
}

func isFishName(text string) bool {
	return text != "" && strings.Trim(text, fishNameChars) == "" && strings.IndexByte(fishDigits, text[0]) < 0
}

// fishWordBuilder collects the parts of a word.
type fishWordBuilder struct {
	bash, text strings.Builder
	value      fishValue
}

func (b *fishWordBuilder) literal(text string) {
	b.text.WriteString(text)
	if text == "" || strings.Trim(text, fishPlainChars) != "" {
		text = "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	b.bash.WriteString(text)
}

func (b *fishWordBuilder) expansion(bash string, value fishValue) {
	b.bash.WriteString(bash)
	b.value = max(b.value, value)
}

// word reads one word. Besides the usual separators, it stops at those in also.
func (f *fishReader) word(also string) fishWord {
	var b fishWordBuilder
	for braces := 0; braces > 0 && f.rest != "" || !f.atWordEnd(also); {
		switch {
		case f.take("{}"):
			b.literal("{}")
		case f.bracedVariable(&b):
		case f.take("{"):
			braces++
			b.expansion("{", fishList)
			f.takeAny(" \t\n")
		case braces > 0 && f.take(","):
			b.expansion(",", fishList)
			f.takeAny(" \t\n")
		case braces > 0 && f.take("}"):
			braces--
			b.expansion("}", fishList)
		default:
			f.wordPart(&b)
		}
	}
	if b.bash.Len() == 0 {
		b.literal("")
	}
	return fishWord{b.bash.String(), b.text.String(), b.value}
}

func (f *fishReader) atWordEnd(also string) bool {
	if after, ok := strings.CutPrefix(f.rest, "&"); ok { // As in a URL, "a&b" is one word.
		return after == "" || strings.ContainsAny(after[:1], fishSeparators+"&")
	}
	return f.rest == "" || strings.ContainsAny(f.rest[:1], fishSeparators+"}") || strings.Contains(also, f.rest[:1])
}

func (f *fishReader) wordPart(b *fishWordBuilder) {
	switch {
	case f.take("'"):
		f.quoted(b, "'", `'\`)
	case f.take(`"`):
		f.quoted(b, `"`, "\"\\$")
	case f.take("\\\n"):
	case f.take(`\`):
		b.literal(f.escape())
	case f.take("("), f.take("$("):
		b.expansion(f.substitution(), fishOutput)
	case f.take("$"):
		f.variable(b, false)
	case f.take("**"):
		f.recursiveWildcard(b)
	case f.rest[0] == '*', f.rest[0] == '?':
		b.expansion(f.takeBytes(1), fishList)
	case f.rest[0] == '~' && (b.bash.Len() == 0 || b.value == fishList):
		b.expansion(f.takeBytes(1), fishOne)
	case strings.IndexByte(fishPlainChars, f.rest[0]) >= 0:
		b.literal(f.takeAny(fishPlainChars))
	default:
		b.literal(f.takeBytes(1) + f.takeUntil(fishPlainChars+fishSeparators+`'"\($*?~{},&]`))
	}
}

// quoted reads up to a closing quote. A backslash only escapes what is special.
func (f *fishReader) quoted(b *fishWordBuilder, quote, special string) {
	for f.rest != "" && !f.take(quote) {
		switch {
		case quote == `"` && f.take("\\\n"):
		case quote == `"` && f.take("$("):
			b.expansion(`"`+f.substitution()+`"`, fishOne)
		case quote == `"` && f.take("$"):
			f.variable(b, true)
		case !f.take(`\`):
			b.literal(f.takeUntil(special))
		case f.rest != "" && strings.Contains(special, f.rest[:1]):
			b.literal(f.takeBytes(1))
		default:
			b.literal(`\`)
		}
	}
}

// escape reads what follows a backslash outside quotes.
func (f *fishReader) escape() string {
	if f.rest == "" {
		return ""
	}
	if i := strings.IndexByte("abefnrtv", f.rest[0]); i >= 0 {
		f.takeBytes(1)
		return "\a\b\x1b\f\n\r\t\v"[i : i+1]
	}
	switch {
	case f.take("x"), f.take("X"):
		return string([]byte{byte(f.number(16, 2))})
	case f.take("u"):
		return string(f.number(16, 4))
	case f.take("U"):
		return string(f.number(16, 8))
	case '0' <= f.rest[0] && f.rest[0] <= '7':
		return string([]byte{byte(f.number(8, 3))})
	case len(f.rest) > 1 && f.take("c"):
		return string(rune(f.takeBytes(1)[0] & 0x1f))
	}
	return f.takeBytes(1)
}

func (f *fishReader) number(base, maxDigits int) (value rune) {
	for ; maxDigits > 0 && f.rest != ""; maxDigits-- {
		digit, err := strconv.ParseUint(f.rest[:1], base, 8)
		if err != nil {
			break
		}
		value = value*rune(base) + rune(digit)
		f.takeBytes(1)
	}
	return value
}

// recursiveWildcard translates "**", which fish allows anywhere in a name and
// bash only as a whole one.
func (f *fishReader) recursiveWildcard(b *fishWordBuilder) {
	f.takeAny("*")
	switch {
	case b.bash.Len() > 0 && !strings.HasSuffix(b.bash.String(), "/"):
		b.expansion("{*,*/**/*}", fishList)
	case strings.HasPrefix(f.rest, "/"):
		b.expansion("**", fishList)
	default:
		b.expansion("**/*", fishList)
	}
}

// substitution reads what follows "(".
func (f *fishReader) substitution() string {
	bash := "$(" + f.nested(f.script) + ")"
	if f.take("[") {
		return fishUnknown(bash + " " + f.nested(f.index))
	}
	return bash
}

// index reads what follows "[".
func (f *fishReader) index() string {
	var words []fishWord
	for f.takeAny(fishSeparators + "&}"); f.rest != "" && !f.take("]"); f.takeAny(fishSeparators + "&}") {
		words = append(words, f.word("]"))
	}
	return joinFish(words)
}

func (f *fishReader) nested(read func() string) string {
	if f.depth == maxFishNesting {
		f.tooDeep, f.rest = f.rest, ""
		return ""
	}
	f.depth++
	defer func() { f.depth-- }()
	return read()
}

// fishUnknown returns a word that cannot be known, and that expands the given ones.
func fishUnknown(words string) string { return `"$(fish-value ` + words + `)"` }
