package rule

import (
	"slices"
	"strings"
	"unicode"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
)

// subject is one text that expressions are tested against.
//
// Expressions are unanchored and know nothing of quotes, so a subject must keep
// them from taking a commit message or an argument of grep for a command.
type subject struct {
	text, folded string
	step         *effect.Step
	// latestStart is the last offset at which any match may begin.
	latestStart int
	// acts lets a match of several words begin later too, as in "python manage.py wipe".
	acts bool
	// phrases are the words that text hides, in order.
	phrases []string
}

// hidden stands for a word with blanks in it. Such a word is one argument, and
// must not read as several.
const hidden = "\uFFFC"

// commandSubjects spells each command with its words expanded and unquoted, and
// its program with and without the folder.
func commandSubjects(plan effect.Plan) []subject {
	var subjects []subject
	for _, step := range plan.Steps {
		if command := step.Command; len(command.Words) > 0 {
			for _, program := range slices.Compact([]string{command.Program(), command.Words[0].Text}) {
				subjects = append(subjects, commandSubject(step, program))
			}
		}
	}
	return subjects
}

func commandSubject(step *effect.Step, program string) subject {
	s := subject{step: step, acts: !argv.OnlyReads(step.Command)}
	words := append([]string{program}, shell.Texts(step.Command.Args())...)
	for i, word := range words {
		if strings.ContainsFunc(word, unicode.IsSpace) || strings.Contains(word, hidden) {
			s.phrases, words[i] = append(s.phrases, word), hidden
		}
	}
	s.text, s.latestStart = strings.Join(words, " "), len(words[0])
	s.folded = fold(s.text)
	return s
}

// counts reports whether text[start:end] is more than a mention. One argument
// alone may have been in quotes, as a pattern for sed or a commit message is.
func (s subject) counts(start, end int) bool {
	return start <= s.latestStart || s.acts && strings.Contains(strings.TrimSpace(s.text[start:end]), " ")
}

// original returns text[start:end] with its hidden words put back.
func (s subject) original(start, end int) string {
	phrases := s.phrases[min(strings.Count(s.text[:start], hidden), len(s.phrases)):]
	var text strings.Builder
	for i, part := range strings.Split(s.text[start:end], hidden) {
		if i > 0 && i <= len(phrases) {
			text.WriteString(phrases[i-1])
		}
		text.WriteString(part)
	}
	return text.String()
}

// lineSubjects returns the line as it was typed, less all that is mere text, and
// its parts between operators. They show what parsing takes away: wrappers,
// pipes, redirections and globs.
func lineSubjects(dir, line string, plan effect.Plan) []subject {
	line = unquoted(withoutDocuments(line, plan))
	texts := strings.FieldsFunc(strings.ReplaceAll(line, "&&", ";"), func(r rune) bool {
		return r == ';' || r == '|' || r == '\n'
	})
	if len(texts) != 1 || texts[0] != line {
		texts = append(texts, line)
	}
	var subjects []subject
	var selectedBy *effect.Step // Any part may run after the line has switched branches.
	if last := len(plan.Steps) - 1; last >= 0 {
		selectedBy = plan.Steps[last].SelectedBy
	}
	for _, text := range texts {
		if text = strings.TrimSpace(text); text == "" {
			continue
		}
		command := &shell.Command{Words: shell.Literals(strings.Fields(text)...), Dir: dir}
		subjects = append(subjects, subject{text: text, folded: fold(text), step: &effect.Step{Command: command, SelectedBy: selectedBy}, latestStart: len(text)})
	}
	return subjects
}

// withoutDocuments drops the lines of heredocs that are only stored or shown.
func withoutDocuments(line string, plan effect.Plan) string {
	piped := map[*shell.Command]bool{}
	for _, step := range plan.Steps {
		piped[step.Command.Stdin.From] = true
	}
	stored := map[string]bool{}
	for _, step := range plan.Steps {
		if command := step.Command; command.Stdin.Text != nil && !piped[command] && slices.Contains([]string{"cat", "tee", "git", "gh"}, command.Program()) {
			for text := range strings.Lines(command.Stdin.Text.Text) {
				stored[strings.TrimSpace(text)] = true
			}
		}
	}
	var kept strings.Builder
	for text := range strings.Lines(line) {
		if !stored[strings.TrimSpace(text)] {
			kept.WriteString(text)
		}
	}
	return kept.String()
}

// unquoted drops quoted spans and comments, and joins continued lines.
func unquoted(line string) string {
	var kept strings.Builder
	for at := 0; at < len(line); {
		size := 1
		switch char := line[at]; {
		case strings.HasPrefix(line[at:], "\\\n"):
			size = 2
		case char == '\\':
			size = min(2, len(line)-at)
			kept.WriteString(line[at : at+size])
		case char == '\'' || char == '"':
			size = quotedLength(line[at:])
		case char == '#' && (at == 0 || strings.ContainsRune(" \t\n", rune(line[at-1]))):
			comment, _, _ := strings.Cut(line[at:], "\n")
			size = len(comment)
		default:
			kept.WriteByte(char)
		}
		at += size
	}
	return kept.String()
}

// quotedLength measures the quoted span that text starts with. A quote that is
// never closed is a span by itself, and so hides nothing.
func quotedLength(text string) int {
	quote := text[0]
	for at := 1; at < len(text); at++ {
		if text[at] == quote {
			return at + 1
		}
		if quote == '"' && text[at] == '\\' {
			at++
		}
	}
	return 1
}
