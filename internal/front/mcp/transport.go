package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	maxLineBytes = sdk.DefaultMaxLineLength
	maxBatch     = 1000
)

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
	pending  map[jsonrpc.ID]*reply
}

// reply gathers the responses to one line, which go out together.
type reply struct {
	batch     bool
	awaited   int
	responses [][]byte
}

func (r *reply) refuse(code int, text string) {
	r.responses = append(r.responses, fmt.Appendf(nil, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`, code, text))
}

// sendIfComplete writes nothing for a line that held only notifications.
func (r *reply) sendIfComplete(out io.Writer) error {
	if r.awaited > 0 || len(r.responses) == 0 {
		return nil
	}
	line := bytes.Join(r.responses, []byte(","))
	if r.batch {
		line = fmt.Appendf(nil, "[%s]", line)
	}
	_, err := out.Write(append(line, '\n'))
	return err
}

func newLineTransport(in io.Reader, out io.Writer) *lineTransport {
	closed := make(chan struct{})
	return &lineTransport{
		in: bufio.NewReader(in), messages: make(chan jsonrpc.Message), closed: closed, close: sync.OnceFunc(func() { close(closed) }),
		answered: sync.NewCond(new(sync.Mutex)), out: out, pending: map[jsonrpc.ID]*reply{},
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
		for _, message := range t.decode(line) {
			select {
			case t.messages <- message:
			case <-t.closed:
				return
			}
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

// decode parses a line, and marks its requests as pending. It answers what is invalid itself.
func (t *lineTransport) decode(line []byte) (messages []jsonrpc.Message) {
	r := new(reply)
	texts := r.split(line)
	t.answered.L.Lock()
	defer t.answered.L.Unlock()
	for _, text := range texts {
		message, err := jsonrpc.DecodeMessage(text)
		request, isRequest := message.(*jsonrpc.Request)
		switch {
		case err != nil:
			r.refuse(jsonrpc.CodeInvalidRequest, "not a JSON-RPC 2.0 message")
			continue
		case !isRequest || !request.IsCall():
		case t.pending[request.ID] != nil:
			r.refuse(jsonrpc.CodeInvalidRequest, "the id is that of a request that is not answered yet")
			continue
		case request.Method != "subscriptions/listen": // A subscription lasts until the client leaves, so it is not waited for.
			t.pending[request.ID] = r
			r.awaited++
		}
		messages = append(messages, message)
	}
	_ = r.sendIfComplete(t.out) // The next response meets the same failure, and ends the session.
	return messages
}

// split returns the messages of a line, which is one message or a batch. It may refuse the line as a whole.
func (r *reply) split(line []byte) (texts []json.RawMessage) {
	switch trimmed := bytes.TrimSpace(line); {
	case len(line) > maxLineBytes:
		r.refuse(jsonrpc.CodeInvalidRequest, fmt.Sprintf("the message is past the limit of %d bytes", maxLineBytes))
	case len(trimmed) == 0:
	case !json.Valid(line):
		r.refuse(jsonrpc.CodeParseError, "not valid JSON")
	case trimmed[0] != '[':
		return []json.RawMessage{line}
	default:
		var batch [maxBatch + 1]json.RawMessage // An array takes no more than fits.
		if json.Unmarshal(line, &batch) != nil || batch[0] == nil || batch[maxBatch] != nil {
			r.refuse(jsonrpc.CodeInvalidRequest, fmt.Sprintf("a batch must hold 1 to %d messages", maxBatch))
			return nil
		}
		r.batch = true
		return slices.DeleteFunc(batch[:], func(text json.RawMessage) bool { return text == nil })
	}
	return nil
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
	r := new(reply)
	if response, ok := message.(*jsonrpc.Response); ok && t.pending[response.ID] != nil {
		r = t.pending[response.ID]
		r.awaited--
		delete(t.pending, response.ID)
		t.answered.Broadcast()
	}
	text, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	r.responses = append(r.responses, text)
	return r.sendIfComplete(t.out)
}

func (t *lineTransport) Close() error {
	t.close()
	return nil
}

func (t *lineTransport) SessionID() string { return "" }
