package chatmodel

import (
	"fmt"
	"hash/crc32"
	"regexp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

// MaxTools is the most that OpenAI and DeepSeek take in a request.
const MaxTools = 128

// Request asks for one answer.
type Request struct {
	Model    string
	Messages []Message
	Tools    []Tool
	// Temperature is left to the endpoint when nil, and MaxTokens when zero.
	Temperature *float64
	MaxTokens   int
	// Extra is an object of further parameters.
	Extra jsontext.Value
	// Quirks, if given, are followed and added to.
	Quirks *Quirks
}

// RequestFor starts a request with a model's settings.
func RequestFor(m *model.AIModel) Request {
	return Request{Model: m.Model, Temperature: m.Temperature, MaxTokens: m.MaxTokens, Extra: m.ExtraBody}
}

// Message is one message of a request.
type Message struct {
	Role      model.MessageRole `json:"role"`
	Content   string            `json:"content"`
	Reasoning string            `json:"reasoning_content,omitzero"`
	Calls     []Call            `json:"tool_calls,omitempty"`
	// CallID is that of the call whose result this is.
	CallID string `json:"tool_call_id,omitzero"`
	// Opaque is that of the Answer that this repeats.
	Opaque jsontext.Value `json:",embed"`
}

// Call is a model's request to use a tool.
type Call struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
	// Opaque is that of the PartialCall that this repeats.
	Opaque jsontext.Value `json:",embed"`
}

// NewCall writes an earlier call. Endpoints refuse a history whose arguments are not a JSON object.
func NewCall(id, tool, arguments string) Call {
	call := Call{ID: id, Type: "function"}
	value := jsontext.Value(arguments)
	if !value.IsValid() || value.Kind() != '{' {
		arguments = "{}"
	}
	call.Function.Name = FunctionName(tool)
	call.Function.Arguments = arguments
	return call
}

// Tool is a tool as a model is offered it.
type Tool struct {
	Type     string `json:"type"`
	Function struct {
		Name        string         `json:"name"`
		Description string         `json:"description"`
		Parameters  jsontext.Value `json:"parameters"`
	} `json:"function"`
}

// NewTool fits an MCP tool to the API. One schema that OpenAI does not take would fail the whole
// request, so the keywords that it refuses at the top are left for the guard to enforce.
func NewTool(name, description string, schema jsontext.Value) Tool {
	for _, keyword := range []string{"oneOf", "anyOf", "allOf", "enum", "const", "not"} {
		if wire.Member(schema, keyword) != nil {
			schema = wire.WithMember(schema, keyword, nil)
		}
	}
	if wire.Member(schema, "properties") == nil {
		schema = wire.WithMember(schema, "properties", jsontext.Value("{}"))
	}
	tool := Tool{Type: "function"}
	tool.Function.Name = FunctionName(name)
	tool.Function.Description = description
	tool.Function.Parameters = schema
	return tool
}

var notInName = regexp.MustCompile(`[^a-zA-Z0-9_-]`)

// FunctionName is a tool's name within the API's 64 letters, digits, dashes and underscores.
func FunctionName(tool string) string {
	const longest, checksum = 64, 9
	name := notInName.ReplaceAllString(tool, "_")
	if name == tool && name != "" && len(name) <= longest {
		return name
	}
	return fmt.Sprintf("%s_%08x", model.Head(name, longest-checksum), crc32.ChecksumIEEE([]byte(tool)))
}

type requestBody struct {
	Model    string    `json:"model"`
	Messages []Message `json:"messages"`
	Tools    []Tool    `json:"tools,omitempty"`
	Stream   bool      `json:"stream"`
	// Parameters are all that the request can do without.
	Parameters jsontext.Value `json:",embed"`

	// refused names the parameters that were set, and that the endpoint did not take.
	refused []string
	// changes have been made for the endpoint's sake, in this order.
	changes []change
}

func (r Request) body() (*requestBody, error) {
	parameters, err := json.Marshal(struct {
		Temperature   *float64       `json:"temperature,omitzero"`
		MaxTokens     int            `json:"max_tokens,omitzero"`
		StreamOptions jsontext.Value `json:"stream_options"`
	}{r.Temperature, r.MaxTokens, jsontext.Value(`{"include_usage":true}`)})
	if err != nil {
		return nil, err
	}
	for name, value := range wire.Members(r.Extra) {
		parameters = wire.WithMember(parameters, name, value)
	}
	return &requestBody{
		Model: r.Model, Messages: alternating(r.Messages), Tools: r.Tools, Stream: true, Parameters: parameters,
	}, nil
}
