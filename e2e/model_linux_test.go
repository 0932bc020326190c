//go:build integration

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// model is a stand-in for a language model's server. It holds each request of
// an agent open until the test says which tool to call next.
type model struct {
	api   modelAPI
	turns chan turn
}

// turn is a request that waits for its answer.
type turn struct {
	// results holds the JSON of each tool's result so far, by the id of its call.
	results map[string]string
	// answer takes the next call, or nil to end the conversation.
	answer chan *toolCall
}

// toolCall has either arguments, or text for a tool that takes free-form input.
type toolCall struct {
	id, name  string
	arguments map[string]string
	text      string
}

// modelAPI is one vendor's streaming protocol.
type modelAPI struct {
	path    string
	results func(modelRequest) map[string]string
	// events returns the JSON that makes a call or, for nil, ends the conversation.
	events func(*toolCall) []string
}

// modelRequest has the fields of all four protocols that carry tools and their results.
type modelRequest struct {
	Tools    []json.RawMessage
	Messages []struct {
		ToolCallID string `json:"tool_call_id"`
		Content    json.RawMessage
	}
	Input []struct {
		CallID string `json:"call_id"`
		Output json.RawMessage
	}
	Contents []struct {
		Parts []struct {
			FunctionResponse struct {
				ID       string
				Response json.RawMessage
			}
		}
	}
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !strings.HasSuffix(r.URL.Path, m.api.path) {
		http.NotFound(w, r)
		return
	}
	var request modelRequest
	body, err := io.ReadAll(r.Body)
	if err == nil {
		err = json.Unmarshal(body, &request)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	var call *toolCall
	// A request that offers no tools is not part of the conversation: it asks for a title or the like.
	if len(request.Tools) > 0 {
		current := turn{results: m.api.results(request), answer: make(chan *toolCall, 1)}
		select {
		case m.turns <- current:
		case <-r.Context().Done():
			return
		}
		select {
		case call = <-current.answer:
		case <-r.Context().Done():
			return
		}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range m.api.events(call) {
		var named struct{ Type string }
		if json.Unmarshal([]byte(event), &named) == nil && named.Type != "" {
			fmt.Fprintf(w, "event: %s\n", named.Type)
		}
		fmt.Fprintf(w, "data: %s\n\n", event)
	}
}

func toJSON[T string | map[string]string](value T) string {
	encoded, _ := json.Marshal(value) // These types always encode.
	return string(encoded)
}

var anthropicMessages = modelAPI{
	path: "/messages",
	results: func(request modelRequest) map[string]string {
		results := map[string]string{}
		for _, message := range request.Messages {
			var blocks []struct {
				ToolUseID string `json:"tool_use_id"`
				Content   json.RawMessage
			}
			_ = json.Unmarshal(message.Content, &blocks) // A message of plain text has no blocks.
			for _, block := range blocks {
				results[block.ToolUseID] = string(block.Content)
			}
		}
		return results
	},
	events: func(call *toolCall) []string {
		id, block, delta, stop := "end", `{"type":"text","text":""}`, `{"type":"text_delta","text":"Done."}`, "end_turn"
		if call != nil {
			id, stop = call.id, "tool_use"
			block = fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":{}}`, call.id, call.name)
			delta = `{"type":"input_json_delta","partial_json":` + toJSON(toJSON(call.arguments)) + `}`
		}
		const usage = `"usage":{"input_tokens":1,"output_tokens":1}`
		return []string{
			`{"type":"message_start","message":{"id":"msg_` + id + `","type":"message","role":"assistant","model":"stand-in","content":[],` + usage + `}}`,
			`{"type":"content_block_start","index":0,"content_block":` + block + `}`,
			`{"type":"content_block_delta","index":0,"delta":` + delta + `}`,
			`{"type":"content_block_stop","index":0}`,
			`{"type":"message_delta","delta":{"stop_reason":"` + stop + `"},` + usage + `}`,
			`{"type":"message_stop"}`,
		}
	},
}

var openAIResponses = modelAPI{
	path: "/responses",
	results: func(request modelRequest) map[string]string {
		results := map[string]string{}
		for _, item := range request.Input {
			if item.Output != nil {
				results[item.CallID] = string(item.Output)
			}
		}
		return results
	},
	events: func(call *toolCall) []string {
		var item string
		switch {
		case call == nil:
			item = `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Done."}]}`
		case call.text != "":
			item = fmt.Sprintf(`{"type":"custom_tool_call","call_id":%q,"name":%q,"input":%s}`, call.id, call.name, toJSON(call.text))
		default:
			item = fmt.Sprintf(`{"type":"function_call","call_id":%q,"name":%q,"arguments":%s}`, call.id, call.name, toJSON(toJSON(call.arguments)))
		}
		return []string{
			`{"type":"response.created","response":{"id":"response"}}`,
			`{"type":"response.output_item.done","output_index":0,"item":` + item + `}`,
			`{"type":"response.completed","response":{"id":"response","status":"completed","usage":{"input_tokens":1,"output_tokens":1,"total_tokens":2}}}`,
		}
	},
}

var openAIChat = modelAPI{
	path: "/chat/completions",
	results: func(request modelRequest) map[string]string {
		results := map[string]string{}
		for _, message := range request.Messages {
			results[message.ToolCallID] = string(message.Content)
		}
		return results
	},
	events: func(call *toolCall) []string {
		id, delta, stop := "end", `"content":"Done."`, "stop"
		if call != nil {
			id, stop = call.id, "tool_calls"
			delta = fmt.Sprintf(`"tool_calls":[{"index":0,"id":%q,"type":"function","function":{"name":%q,"arguments":%s}}]`,
				call.id, call.name, toJSON(toJSON(call.arguments)))
		}
		chunk := `{"id":"chat_` + id + `","object":"chat.completion.chunk","created":0,"model":"stand-in",`
		return []string{
			chunk + `"choices":[{"index":0,"delta":{"role":"assistant",` + delta + `},"finish_reason":null}]}`,
			chunk + `"choices":[{"index":0,"delta":{},"finish_reason":"` + stop + `"}],"usage":{"prompt_tokens":1,"completion_tokens":1,"total_tokens":2}}`,
			"[DONE]",
		}
	},
}

var geminiContent = modelAPI{
	path: ":streamGenerateContent",
	results: func(request modelRequest) map[string]string {
		results := map[string]string{}
		for _, content := range request.Contents {
			for _, part := range content.Parts {
				results[part.FunctionResponse.ID] = string(part.FunctionResponse.Response)
			}
		}
		return results
	},
	events: func(call *toolCall) []string {
		part := `{"text":"Done."}`
		if call != nil {
			part = fmt.Sprintf(`{"functionCall":{"id":%q,"name":%q,"args":%s}}`, call.id, call.name, toJSON(call.arguments))
		}
		return []string{`{"candidates":[{"content":{"role":"model","parts":[` + part + `]},"finishReason":"STOP"}],` +
			`"usageMetadata":{"promptTokenCount":1,"candidatesTokenCount":1,"totalTokenCount":2}}`}
	},
}
