package upstreamtest

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The names, URIs and shapes in this file are those that the conformance suite asks a server for.

var picture = &mcp.ImageContent{MIMEType: "image/png", Data: []byte("\x89PNG\r\n\x1a\n")}

func embedded(uri string) mcp.Content {
	return &mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: uri, MIMEType: "text/plain", Text: "Embedded text."}}
}

func words(text string) mcp.Content { return &mcp.TextContent{Text: text} }

func (s server) addConformance() {
	for name, items := range map[string][]mcp.Content{
		"test_simple_text":            {words("This is a simple text response for testing.")},
		"test_streaming_elicitation":  {words("Nothing was asked.")},
		"test_image_content":          {picture},
		"test_audio_content":          {&mcp.AudioContent{MIMEType: "audio/wav", Data: []byte("RIFF\x00\x00\x00\x00WAVE")}},
		"test_embedded_resource":      {embedded("test://embedded-resource")},
		"test_multiple_content_types": {words("Three kinds."), picture, embedded("test://mixed-content-resource")},
	} {
		s.tool(name, func(call) (*mcp.CallToolResult, error) { return content(items...) })
	}
	s.tool("test_error_handling", func(call) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{words("It failed, as it should.")}}, nil
	})
	s.addNotifying()
	s.addAsking()
	s.addRoundTrips()
	s.addResources()
	s.addPrompts()
}

func (s server) addNotifying() {
	for _, name := range []string{"test_tool_with_logging", "test_logging_tool"} {
		s.tool(name, func(c call) (*mcp.CallToolResult, error) {
			for _, line := range []string{"Tool execution started", "Tool processing data", "Tool execution completed"} {
				c.log(line)
				breathe()
			}
			return say("logged")
		})
	}
	s.tool("test_tool_with_progress", func(c call) (*mcp.CallToolResult, error) {
		for _, done := range []float64{0, 50, 100} {
			c.progress(done, "")
			breathe()
		}
		return say("done")
	})
	s.tool("test_trigger_tool_change", func(call) (*mcp.CallToolResult, error) {
		s.tool("latecomer", func(call) (*mcp.CallToolResult, error) { return say("here") })
		return say("changed")
	})
	s.tool("test_trigger_prompt_change", func(call) (*mcp.CallToolResult, error) {
		s.prompt("latecomer", nil, func(map[string]string) []mcp.Content { return []mcp.Content{words("here")} })
		return say("changed")
	})
}

// breathe keeps the pace that the suite describes. Its client drops progress that arrives together with the result.
func breathe() { time.Sleep(50 * time.Millisecond) }

func form(message, properties string) *mcp.ElicitParams {
	return &mcp.ElicitParams{Message: message, RequestedSchema: json.RawMessage(`{"type":"object","properties":{` + properties + `}}`)}
}

func (s server) addAsking() {
	s.tool("test_sampling", func(c call) (*mcp.CallToolResult, error) {
		answer, err := c.sample(c.text["prompt"])
		if err != nil {
			return nil, err
		}
		return say("LLM response: %s", answer)
	})
	const titled = `[{"const":"value1","title":"One"},{"const":"value2","title":"Two"}]`
	const options = `{"type":"string","enum":["option1","option2","option3"]}`
	for name, properties := range map[string]string{
		"test_elicitation": `"username":{"type":"string"},"email":{"type":"string"}`,
		"test_elicitation_sep1034_defaults": `"name":{"type":"string","default":"John Doe"},"age":{"type":"integer","default":30},
			"score":{"type":"number","default":95.5},"verified":{"type":"boolean","default":true},
			"status":{"type":"string","enum":["active","inactive","pending"],"default":"active"}`,
		"test_elicitation_sep1330_enums": `"untitledSingle":` + options + `,"titledSingle":{"type":"string","oneOf":` + titled + `},
			"legacyEnum":{"type":"string","enum":["opt1","opt2"],"enumNames":["One","Two"]},
			"untitledMulti":{"type":"array","items":` + options + `},"titledMulti":{"type":"array","items":{"anyOf":` + titled + `}}`,
	} {
		s.tool(name, func(c call) (*mcp.CallToolResult, error) {
			answer, err := c.Session.Elicit(c.ctx, form("Please fill this in.", properties))
			if err != nil {
				return nil, err
			}
			return say("action=%s, content=%v", answer.Action, answer.Content)
		})
	}
	s.tool("test_missing_capability", func(c call) (*mcp.CallToolResult, error) {
		if c.ClientCapabilities().Sampling != nil {
			return say("able")
		}
		return nil, &jsonrpc.Error{Code: -32021, Message: "needs sampling", Data: json.RawMessage(`{"requiredCapabilities":{"sampling":{}}}`)}
	})
}

func textField(name string) *mcp.ElicitParams {
	return form("Your "+name+"?", `"`+name+`":{"type":"string"}`)
}

// round is one input_required result.
type round struct {
	state string
	asks  mcp.InputRequestMap
}

// playRounds asks each round's questions until they are answered, and refuses a state that it never gave.
func playRounds(c call, rounds []round) (*mcp.CallToolResult, error) {
	at := max(slices.IndexFunc(rounds, func(r round) bool { return r.state == c.Params.RequestState }), 0)
	if c.Params.RequestState != "" && rounds[at].state != c.Params.RequestState {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "the requestState is not ours"}
	}
	answered := true
	for key := range rounds[at].asks {
		answered = answered && c.Params.InputResponses[key] != nil
	}
	if answered {
		at++
	}
	if at == len(rounds) {
		return say("state-ok")
	}
	return &mcp.CallToolResult{InputRequests: rounds[at].asks, RequestState: rounds[at].state}, nil
}

func (s server) addRoundTrips() {
	name, greeting, roots := textField("name"), samplingOf("Greet me."), &mcp.ListRootsParams{}
	confirm := []round{{"asked", mcp.InputRequestMap{"confirm": form("Go on?", `"ok":{"type":"boolean"}`)}}}
	for tool, rounds := range map[string][]round{
		"elicitation":     {{"", mcp.InputRequestMap{"user_name": name}}},
		"sampling":        {{"", mcp.InputRequestMap{"capital_question": samplingOf("What is the capital of France?")}}},
		"list_roots":      {{"", mcp.InputRequestMap{"client_roots": roots}}},
		"request_state":   confirm,
		"tampered_state":  confirm,
		"multiple_inputs": {{"asked", mcp.InputRequestMap{"user_name": name, "greeting": greeting, "client_roots": roots}}},
		"multi_round":     {{"first", mcp.InputRequestMap{"step1": name}}, {"second", mcp.InputRequestMap{"step2": textField("color")}}},
	} {
		s.tool("test_input_required_result_"+tool, func(c call) (*mcp.CallToolResult, error) { return playRounds(c, rounds) })
	}
	s.tool("test_input_required_result_capabilities", func(c call) (*mcp.CallToolResult, error) {
		asks := mcp.InputRequestMap{}
		if c.ClientCapabilities().Sampling != nil {
			asks["greeting"] = greeting
		}
		if c.ClientCapabilities().Elicitation != nil {
			asks["user_name"] = name
		}
		return playRounds(c, []round{{"", asks}})
	})
}

func (s server) addResources() {
	read := func(_ context.Context, r *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		item := &mcp.ResourceContents{URI: r.Params.URI, MIMEType: "text/plain", Text: "The text of " + r.Params.URI}
		if strings.HasSuffix(item.URI, "binary") {
			item.MIMEType, item.Text, item.Blob = picture.MIMEType, "", picture.Data
		}
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{item}}, nil
	}
	for _, name := range []string{"static-text", "static-binary", "watched-resource"} {
		s.AddResource(&mcp.Resource{Name: name, Description: "For tests", URI: "test://" + name}, read)
	}
	s.AddResourceTemplate(&mcp.ResourceTemplate{Name: "template", Description: "For tests", URITemplate: "test://template/{id}/data"}, read)
}

func (s server) prompt(name string, arguments []string, write func(map[string]string) []mcp.Content) {
	prompt := &mcp.Prompt{Name: name, Description: "For tests"}
	for _, argument := range arguments {
		prompt.Arguments = append(prompt.Arguments, &mcp.PromptArgument{Name: argument, Required: true})
	}
	s.AddPrompt(prompt, func(_ context.Context, r *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		if strings.Contains(name, "input_required") && r.Params.InputResponses["user_context"] == nil {
			return &mcp.GetPromptResult{InputRequests: mcp.InputRequestMap{"user_context": textField("context")}}, nil
		}
		result := &mcp.GetPromptResult{}
		for _, item := range write(r.Params.Arguments) {
			result.Messages = append(result.Messages, &mcp.PromptMessage{Role: "user", Content: item})
		}
		return result, nil
	})
}

func (s server) addPrompts() {
	for name, item := range map[string]mcp.Content{
		"test_simple_prompt": words("A plain prompt."), "test_prompt_with_image": picture, "test_input_required_result_prompt": words("Thanks."),
	} {
		s.prompt(name, nil, func(map[string]string) []mcp.Content { return []mcp.Content{item} })
	}
	s.prompt("test_prompt_with_arguments", []string{"arg1", "arg2"}, func(given map[string]string) []mcp.Content {
		return []mcp.Content{words(given["arg1"] + " and " + given["arg2"])}
	})
	s.prompt("test_prompt_with_embedded_resource", []string{"resourceUri"}, func(given map[string]string) []mcp.Content {
		return []mcp.Content{embedded(given["resourceUri"])}
	})
}
