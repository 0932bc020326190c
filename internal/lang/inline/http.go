package inline

import "strings"

// request records an HTTP DELETE as the curl command that sends the same.
func (p *program) request(c call) {
	arguments := c.arguments.positional()
	isDelete := func(v value) bool { return strings.EqualFold(v.String(), "DELETE") }
	client := c.in("requests", "httpx", "urllib3", "axios", "got", "ky", "superagent", "HTTParty", "Faraday", "RestClient", "Http")
	switch method := c.method(); {
	case client && method == "delete":
	case client && method == "request" && len(arguments) > 0 && isDelete(arguments[0]):
		arguments = arguments[1:]
	case (client || isAnyOf(method, "fetch", "Request", "axios", "got", "ky")) && isDelete(c.arguments.option("method")):
	default:
		return
	}
	address := c.arguments.option("url")
	if address.key == "" && len(arguments) > 0 {
		address = arguments[0]
	}
	// The host must be spelled out, though the path may be computed.
	if strings.Contains(address.String(), "://") {
		p.runWords(append(fields("curl -X DELETE").items, plainValue(address.String())), value{}, value{})
	}
}
