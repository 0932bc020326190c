package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const maxLineBytes = sdk.DefaultMaxLineLength

// lineTransport is a stdio transport that differs from the SDK's in two ways:
//   - An invalid line gets an error response, and the session continues.
//   - Requests that arrived before the input ended are still answered, so input can be piped in.
type lineTransport struct {
	in       *bufio.Reader
	messages chan jsonrpc.Message
	// failure is why the input ended, and is set before messages is closed.
	failure error
	closed  chan struct{}
	close   func()

	// answered guards out and pending, and signals each write.
	answered *sync.Cond
	out      io.Writer
	pending  map[jsonrpc.ID]bool
}

func newLineTransport(in io.Reader, out io.Writer) *lineTransport {
	closed := make(chan struct{})
	return &lineTransport{
		in: bufio.NewReader(in), messages: make(chan jsonrpc.Message), closed: closed, close: sync.OnceFunc(func() { close(closed) }),
		answered: sync.NewCond(new(sync.Mutex)), out: out, pending: map[jsonrpc.ID]bool{},
	}
}

func (t *lineTransport) Connect(context.Context) (sdk.Connection, error) {
	go t.receive()
	return t, nil
}

func (t *lineTransport) receive() {
	defer close(t.messages)
	for t.failure == nil {
		var line []byte
		line, t.failure = readLine(t.in)
		message, ok := t.decode(line)
		if !ok {
			continue
		}
		select {
		case t.messages <- message:
		case <-t.closed:
			return
		}
	}

	t.answered.L.Lock()
	defer t.answered.L.Unlock()
	for len(t.pending) > 0 {
		t.answered.Wait()
	}
}

// readLine discards the rest of a line once it is past the limit.
func readLine(in *bufio.Reader) (line []byte, err error) {
	for more := true; more; {
		var piece []byte
		if piece, more, err = in.ReadLine(); len(line) <= maxLineBytes {
			line = append(line, piece...)
		}
	}
	return line, err
}

// decode parses a line, and marks a request as pending. It answers an invalid line itself.
func (t *lineTransport) decode(line []byte) (jsonrpc.Message, bool) {
	if len(bytes.TrimSpace(line)) == 0 {
		return nil, false
	}
	message, err := jsonrpc.DecodeMessage(line)
	t.answered.L.Lock()
	defer t.answered.L.Unlock()
	if tooLong := len(line) > maxLineBytes; tooLong || err != nil {
		code, text := jsonrpc.CodeInvalidRequest, "not a JSON-RPC 2.0 message"
		if tooLong {
			text = fmt.Sprintf("the message is past the limit of %d bytes", maxLineBytes)
		} else if !json.Valid(line) {
			code, text = jsonrpc.CodeParseError, "not valid JSON"
		}
		fmt.Fprintf(t.out, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, text)
		return nil, false
	}
	// A subscription lasts until the client leaves, so it is not waited for.
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		t.pending[request.ID] = true
	}
	return message, true
}

func (t *lineTransport) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, ok := <-t.messages:
		if !ok {
			return nil, t.failure
		}
		return message, nil
	case <-t.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (t *lineTransport) Write(_ context.Context, message jsonrpc.Message) error {
	t.answered.L.Lock()
	defer t.answered.L.Unlock()
	if response, ok := message.(*jsonrpc.Response); ok {
		delete(t.pending, response.ID)
		t.answered.Broadcast()
	}
	line, err := jsonrpc.EncodeMessage(message)
	if err == nil {
		_, err = t.out.Write(append(line, '\n'))
	}
	return err
}

func (t *lineTransport) Close() error {
	t.close()
	return nil
}

func (t *lineTransport) SessionID() string { return "" }
