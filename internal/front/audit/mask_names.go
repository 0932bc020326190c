package audit

import (
	"slices"
	"strings"
)

// namedSecrets finds the values of variables, flags and fields whose names say
// that they are secret, and of the short flags that some programs take one by.
func namedSecrets(text string) []span {
	scan := nameScanner{text: text}
	var secrets []span
	for scan.next() {
		if secret := scan.secret(); secret.start < secret.end {
			secrets = append(secrets, secret)
			scan.at = max(scan.at, secret.end)
		}
	}
	return secrets
}

// nameScanner visits each run of letters, digits, dots, dashes and underscores.
type nameScanner struct {
	text string
	// name is text[start:at], and previous is the name before it.
	name, previous string
	start, at      int
	// program is the latest name in this command that secretFlag knows.
	program string
}

func (s *nameScanner) next() bool {
	for ; s.at < len(s.text) && !isNameByte(s.text[s.at]); s.at++ {
		if rest := s.text[s.at:]; strings.HasPrefix(rest, "\\\n") {
			s.at++
		} else if rest[0] == '\n' || strings.IndexByte(";|&", rest[0]) >= 0 && s.separates() {
			s.program = ""
		}
	}
	s.start = s.at
	for s.at < len(s.text) && isNameByte(s.text[s.at]) {
		s.at++
	}
	s.previous, s.name = s.name, s.text[s.start:s.at]
	return s.name != ""
}

// separates tells an operator between commands from one in a quoted URL or
// statement, after which the program's flags may go on.
func (s *nameScanner) separates() bool {
	rest := s.text[s.at+1:]
	if s.text[s.at] == '&' {
		return strings.HasPrefix(rest, "&")
	}
	return rest == "" || quoteAt(rest, 0) == ""
}

func isNameByte(c byte) bool { return c == '-' || c == '.' || isWordRune(rune(c)) }

// secret returns the secret that the current name introduces, or an empty span.
func (s *nameScanner) secret() span {
	standsAlone := s.at < len(s.text) && isSpace(s.text[s.at])
	switch {
	case standsAlone && secretFlag(s.name) != (flag{}):
		s.program = s.name
	case isSecretName(s.name):
		if secret := s.value(); secret.start < secret.end {
			return secret
		}
	case standsAlone && (s.name == "set" || s.name == "setenv") && s.program == "":
		s.program = "set"
	}
	if strings.HasPrefix(s.name, "-") && s.start > 0 && !isWordRune(rune(s.text[s.start-1])) {
		return s.flagValue()
	}
	return span{}
}

// value returns what a secret name is given, in whichever notation.
func (s *nameScanner) value() span {
	rest := s.text[s.at:]
	spaced := strings.TrimLeft(rest, " \t")
	field := strings.TrimLeft(rest, `\'"`)
	switch {
	case strings.HasPrefix(rest, "="):
		return s.assigned()
	case strings.HasPrefix(spaced, "= "):
		if value := strings.TrimLeft(spaced[1:], " "); quoteAt(value, 0) != "" {
			return s.valueOf(value)
		}
	case strings.HasPrefix(field, ": "), strings.HasPrefix(field, ":") && (field != rest || strings.Contains(s.name, "-")):
		return s.valueOf(strings.TrimLeft(field[1:], " "))
	case strings.HasPrefix(s.name, "-"), s.program == "set":
		return s.nextWord()
	}
	return span{}
}

// assigned returns the value after the "=". Where a whole assignment is quoted
// for the environment, that runs to the closing quote.
func (s *nameScanner) assigned() span {
	start := s.at + 1
	forEnvironment := slices.Contains([]string{"-e", "--env", "--build-arg", "--from-literal", "env", "export"}, s.previous)
	if forEnvironment && quoteAt(s.text, s.start-1) != "" {
		if whole := valueAt(s.text, s.start-1); whole.start == s.start && !strings.HasPrefix(s.text[start:], "$(") {
			return span{start, whole.end}
		}
	}
	return valueAt(s.text, start)
}

// nextWord returns the word after the name, unless that is a flag.
func (s *nameScanner) nextWord() span {
	rest := s.text[s.at:]
	word := strings.TrimLeft(rest, " \t")
	if continued, ok := strings.CutPrefix(word, "\\\n"); ok {
		word = strings.TrimLeft(continued, " \t")
	}
	if len(word) == len(rest) || strings.HasPrefix(word, "-") {
		return span{}
	}
	return s.valueOf(word)
}

// valueOf returns the value that starts rest, which is a suffix of the text.
func (s *nameScanner) valueOf(rest string) span { return valueAt(s.text, len(s.text)-len(rest)) }

// flagValue returns the secret in a flag of the current program.
func (s *nameScanner) flagValue() span {
	wanted := secretFlag(s.program)
	var secret span
	switch {
	case wanted == (flag{}):
		return span{}
	case s.program == "curl": // Its value is user:password.
		return s.userPassword()
	case !strings.HasPrefix(s.name, wanted.name):
		return span{}
	case s.name == wanted.name && !wanted.attached && !startsWord(s.text[s.at:]):
		secret = s.nextWord()
	default:
		secret = valueAt(s.text, s.start+len(wanted.name))
	}
	// A later -p is another program's, as in "sshpass -p secret ssh -p 22".
	s.program = ""
	if isPortMapping(s.text[secret.start:secret.end]) {
		return span{}
	}
	return secret
}

// isPortMapping spots the -p of "docker run --name mongo -p 27017:27017".
func isPortMapping(value string) bool {
	return strings.Contains(value, ":") && strings.Trim(strings.TrimSuffix(value, "/tcp"), "0123456789.:") == ""
}

// userPassword returns the password of curl's "-u user:password", or the user
// where a token stands in for both.
func (s *nameScanner) userPassword() span {
	long := s.name == "--user" || s.name == "--proxy-user"
	short := !strings.HasPrefix(s.name, "--")
	var pair span
	switch {
	case short && len(s.name) > 2 && s.name[1] == 'u', short && strings.HasSuffix(s.name, "u") && startsWord(s.text[s.at:]):
		pair = valueAt(s.text, s.start+strings.IndexByte(s.name, 'u')+1)
	case long && strings.HasPrefix(s.text[s.at:], "="):
		pair = valueAt(s.text, s.at+1)
	case long, short && strings.HasSuffix(strings.ToLower(s.name), "u"):
		pair = s.nextWord()
	}
	s.at = max(s.at, pair.end)
	user, password, found := strings.Cut(s.text[pair.start:pair.end], ":")
	switch {
	case !found:
		return span{}
	case password == "":
		return span{pair.start, pair.start + len(user)}
	}
	return span{pair.end - len(password), pair.end}
}

// flag is a program's password flag whose name does not show that it is one.
type flag struct {
	name string
	// attached means that the next word is not its value.
	attached bool
}

// secretFlag returns a program's password flag, or the zero flag. "login" stands
// for the subcommand of docker, podman, helm, az and oc.
func secretFlag(program string) flag {
	switch program {
	case "mysql", "mysqladmin", "mysqldump", "mysqlimport", "mysqlcheck", "mysqlsh",
		"mariadb", "mariadb-admin", "mariadb-dump", "7z", "7za", "rar", "unrar":
		return flag{name: "-p", attached: true}
	case "login", "sshpass", "mongo", "mongosh", "mongodump", "mongorestore", "mongoimport", "mongoexport", "cqlsh", "cypher-shell":
		return flag{name: "-p"}
	case "sqlcmd", "bcp", "ipmitool", "zip", "unzip":
		return flag{name: "-P"}
	case "redis-cli", "valkey-cli":
		return flag{name: "-a"}
	case "ldapadd", "ldapdelete", "ldapmodify", "ldapsearch":
		return flag{name: "-w"}
	case "curl":
		return flag{name: "-u"}
	}
	return flag{}
}

// isSecretName reports whether a variable, flag or field holds a secret itself,
// and not the name or the place of one.
func isSecretName(name string) bool {
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' || r == '.' })
	if len(parts) == 0 || name == "PWD" || slices.Contains([]string{"no", "ask", "skip", "with", "without"}, parts[0]) {
		return false
	}
	switch last := parts[len(parts)-1]; last {
	case "file", "path", "dir", "stdin", "fd", "command", "env", "id", "name", "arn", "url", "type", "ttl", "length":
		return false
	case "pass", "pwd", "pw", "auth", "pat", "credential", "credentials", "creds", "passin", "passout", "sshpass", "requirepass", "storepass":
		return true
	case "key":
		// A bare --key is as often the name of an object.
		qualifiers := []string{"api", "access", "private", "account", "master", "license", "encryption", "signing"}
		if name == strings.ToUpper(name) || len(parts) > 1 && slices.Contains(qualifiers, parts[len(parts)-2]) {
			return true
		}
	}
	return slices.ContainsFunc(parts, func(part string) bool {
		endings := []string{"password", "passwd", "passphrase", "secret", "token", "apikey", "accesskey", "accountkey", "secretkey", "privatekey"}
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(part, ending) })
	})
}
