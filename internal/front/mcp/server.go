// Package mcp serves shellfirm's verdicts as Model Context Protocol tools.
//
// The tools only advise, and never run the command that they are given. Each
// call reads the settings afresh, and no call or bad message ends the server.
package mcp

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"shellfirm/internal/front/agent"
	"shellfirm/internal/sys/host"
)

const instructions = "Call check_command before running a shell command that deletes, overwrites, force-pushes or " +
	"stops anything, and give the directory that it will run in as cwd. If allowed is false, do not run it: use an alternative, or ask your user."

// Server answers one client.
type Server struct {
	Host    host.Host
	Version string
	// Warn is told of problems that change no answer.
	Warn func(error)

	// session names this run in the audit log, since the protocol has no conversation id.
	session string
}

// Serve speaks the protocol until in ends and every request has its answer.
func (s Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	s.session = rand.Text()
	server := newServer(s.Version)
	addTool(server, "check_command", "Check a command",
		"Judge a shell command without running it: whether an agent may run it, the rules that it matches, "+
			"what it would destroy in measured numbers, and safer alternatives.", s.checkCommand)
	addTool(server, "suggest_alternative", "Suggest a safer command",
		"List safer ways to do what a risky shell command does.", s.suggestAlternative)
	addTool(server, "explain_risk", "Explain a command's risk",
		"Explain what makes a shell command risky and what would be lost, in words to pass on to the user.", s.explainRisk)
	addTool(server, "get_policy", "Show the policy",
		"Show the settings that commands are judged by.", s.getPolicy)
	return server.Run(ctx, newLineTransport(in, out))
}

func newServer(version string) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "shellfirm", Version: version}, &sdk.ServerOptions{
		Instructions: instructions,
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
	server.AddReceivingMiddleware(formatErrors)
	return server
}

// addTool registers a read-only tool. The SDK derives both schemas from the handler's types.
func addTool[In, Out any](server *sdk.Server, name, title, description string,
	handle func(context.Context, *sdk.CallToolRequest, In) (Out, error),
) {
	tool := &sdk.Tool{Name: name, Title: title, Description: description, Annotations: &sdk.ToolAnnotations{
		ReadOnlyHint: true, IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: new(false),
	}}
	sdk.AddTool(server, tool, func(ctx context.Context, request *sdk.CallToolRequest, in In) (_ *sdk.CallToolResult, out Out, err error) {
		defer func() {
			if cause := recover(); cause != nil { // The SDK would let it end the process.
				err = fmt.Errorf("internal error: %v", cause)
			}
		}()
		out, err = handle(ctx, request, in)
		return nil, out, err
	})
}

// formatErrors gives every failed call, the SDK's own about arguments included,
// its hint and [errorPrefix].
func formatErrors(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		if call, ok := result.(*sdk.CallToolResult); ok && call != nil && call.GetError() != nil {
			call.Content = []sdk.Content{&sdk.TextContent{Text: errorPrefix + agent.Cause(call.GetError())}}
		}
		return result, err
	}
}
