package redact

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// The lists here say what is kept. One that is too short costs a reader a word, and leaks nothing.
const (
	keywords       = "if then else elif fi for while until do done case esac select function time ! { } and or not begin end"
	commonSwitches = "-f --force -y --yes -r -R --recursive --all --quiet --purge --wait --now --verbose --no-wait --rm"
	// targetNouns end the names of the long flags whose value says what is acted on, or where.
	targetNouns = "name names id ids identifier arn app namespace context cluster project region zone profile group bucket " +
		"database db dbname table topic queue stack service host hostname port target environment stage branch repo " +
		"file filename dir path prefix selector request method user username exclude include"
)

// targetFlags lists a program's other flags whose next word names a target or a place.
func targetFlags(program string) string {
	switch program {
	case "kubectl", "oc", "k", "helm":
		return "-n -f -l -k -c -it"
	case "psql", "dropdb", "pg_restore":
		return "-h -d -U -p -f"
	case "mysql", "mariadb", "mysqladmin":
		return "-h -D -u -P"
	case "redis-cli", "valkey-cli":
		return "-h -p -n"
	case "docker", "podman", "docker-compose":
		return "-f -v -it"
	case "ssh":
		return "-p -i -l -t -tt -T -A"
	case "find":
		return "-name -iname -path -type -mtime -mmin -size -maxdepth -mindepth"
	case "heroku", "fly", "flyctl":
		return "-a --confirm"
	case "aws":
		return "--secret-id --key --key-id"
	case "az":
		return "-n -g"
	case "git":
		return "-C"
	case "curl":
		return "-X"
	case "sudo", "doas":
		return "-u"
	case "shutdown":
		return "-h"
	case "truncate":
		return "-s"
	}
	return ""
}

func namesTarget(program, flag string) bool {
	if among(flag, targetFlags(program)) {
		return true
	}
	noun := flag[strings.LastIndexByte(flag, '-')+1:]
	return among(noun, targetNouns) && !namesSecret(flag) && (noun != "user" || !among(program, "curl etcdctl smbclient"))
}

// namesSecret overrules the lists above, as for --secret-id and --token-name.
func namesSecret(flag string) bool {
	return containsAny(strings.ToLower(flag), "pass secret token key auth credential session proxy")
}

// takesSecretOperand reports whether the operands after a program or a subcommand
// may be secrets although a rule is aimed at them, as in "vault token revoke".
func takesSecretOperand(name string) bool {
	return containsAny(name, "passw token") && isName(name) || among(name, "login auth unseal sqlplus impdp rman")
}

// targetOperands returns how many of a program's operands may be targets.
func targetOperands(program string) int {
	switch {
	case takesSecretOperand(program):
		return 0
	case among(program, "http https xh xhs"): // Headers follow the URL.
		return 1
	case program == "nuget": // A key follows the package and its version.
		return 2
	}
	return math.MaxInt
}

func among(word, list string) bool {
	for item := range strings.FieldsSeq(list) {
		if item == word {
			return true
		}
	}
	return false
}

func containsAny(text, list string) bool {
	return slices.ContainsFunc(strings.Fields(list), func(item string) bool { return strings.Contains(text, item) })
}

func isFlag(text string) bool { return len(text) > 1 && text[0] == '-' }

func mayTakeValue(text string) bool {
	return isFlag(text) && text != "--" && !strings.Contains(text, "=")
}

// isCluster tells "-rf" from a flag with a value attached, by its length and
// by the letter that programs take a password with.
func isCluster(flag string) bool {
	const longest = len("-xzvf")
	return isFlag(flag) && len(flag) <= longest && !strings.ContainsAny(flag[:len(flag)-1], "pP") &&
		!strings.ContainsFunc(flag[1:], func(r rune) bool { return !isAtomRune(r) })
}

// isSingleDashName tells "-auto-approve" from an archiver's -p or -hp with its password.
func isSingleDashName(flag string) bool {
	return isFlag(flag) && isName(flag[1:]) && !strings.HasPrefix(flag, "-p") && !strings.HasPrefix(flag, "-hp")
}

// isName reports whether text is spelled as programs and subcommands are.
func isName(text string) bool {
	return text != "" && text[0] != '-' && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz-_:") == "" || text == "s3" || text == "ec2"
}

// isPlain reports whether text may be the name of something, and is neither a setting nor a document.
func isPlain(text string) bool { return !strings.ContainsAny(text, " \t\n=\"'") }

func isAtomRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
