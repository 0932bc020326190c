package rule

import (
	"net/url"
	"slices"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
)

// request is what an HTTP client is asked to send.
type request struct {
	method shell.Word
	// addresses may also hold the values of flags that the client's grammar leaves out.
	addresses []shell.Word
}

func requestOf(cmd *shell.Command) request {
	read := func(grammar argv.Grammar, methodFlags ...string) request {
		args := grammar.Parse(cmd.Args())
		method, _ := args.Value(methodFlags...)
		for _, header := range args.Values("-H", "--header") {
			if name, value, _ := strings.Cut(header.Text, ":"); strings.EqualFold(name, "X-HTTP-Method-Override") {
				method = shell.Literal(strings.TrimSpace(value))
			}
		}
		return request{method, append(args.Operands, args.Values("--url", "-Uri")...)}
	}
	const curlValued = "-X --request --url -H --header -d --data --data-raw --json -u --user -o --output -e --referer -x --proxy -w"
	var r request
	switch strings.ToLower(argv.Tool(cmd.Program())) {
	case "curl", "awscurl":
		return read(argv.Valued(curlValued), "-X", "--request")
	case "wget", "wget2":
		grammar := argv.Valued("--method --header --body-data --referer -O -o -e")
		grammar.Abbreviated = true
		return read(grammar, "--method")
	case "lwp-request":
		return read(argv.Valued("-m -H -C -p"), "-m")
	case "invoke-restmethod", "invoke-webrequest", "irm", "iwr":
		methods := []string{"-Method", "-Me", "-CustomMethod"}
		return read(argv.Grammar{SingleDash: true, IgnoreCase: true, Valued: append(methods, "-Uri", "-Body", "-Proxy")}, methods...)
	case "curlie":
		r = read(argv.Valued(curlValued), "-X", "--request")
	default:
		r = read(argv.Valued("-a --auth -o --output --proxy --raw"))
	}
	// HTTPie and those that follow it take the method as an operand.
	if at := slices.IndexFunc(r.addresses, isDelete); at >= 0 && at < len(r.addresses)-1 {
		return request{r.addresses[at], r.addresses[at+1:]}
	}
	return r
}

func isDelete(method shell.Word) bool { return strings.EqualFold(method.Text, "DELETE") }

// sendsDelete reports whether an HTTP client's method is DELETE.
func sendsDelete(m Match) bool { return isDelete(requestOf(m.Step.Command).method) }

// sendsRemoteDelete reports whether a DELETE may reach more than a test server. An unknown address may.
func sendsRemoteDelete(m Match) bool {
	r := requestOf(m.Step.Command)
	isRemoteURL := func(address shell.Word) bool {
		return matchesWord("http://*|https://*", address.Text, true) && !isTestServer(address)
	}
	return isDelete(r.method) && len(r.addresses) > 0 &&
		(!slices.ContainsFunc(r.addresses, isTestServer) || slices.ContainsFunc(r.addresses, isRemoteURL))
}

// testHosts are names for this machine, and public services that only echo a request.
// HTTPie reads an address with no host, such as ":3000/todos", as localhost.
const testHosts = "|localhost|127.0.?.?|0.0.0.0|::1|*.localhost|*.test|host.docker.internal|" +
	"httpbin.org|postman-echo.com|jsonplaceholder.typicode.com"

func isTestServer(address shell.Word) bool {
	text := address.Text
	for _, gap := range address.Gaps() {
		text = strings.Replace(text, gap.Source, "0", 1) // This fits a port, and makes no host a test server.
	}
	if _, rest, found := strings.Cut(text, "://"); found {
		text = rest
	}
	authority, _, _ := strings.Cut(text, "/")
	parsed, err := url.Parse("//" + authority)
	return err == nil && authority != "" && matchesWord(testHosts, parsed.Hostname(), true)
}
