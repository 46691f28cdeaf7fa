package chatmodel_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/backend/chatmodel"
	"github.com/catflap/catflap/handlers/backend/chatmodel/modeltest"
)

type stream = *modeltest.Stream

func start(t *testing.T) (*modeltest.Endpoint, chatmodel.Endpoint) {
	served := modeltest.Start(t)
	return served, chatmodel.Endpoint{HTTP: backend.NewClient(backend.Options{}).Streaming(), BaseURL: served.URL, Key: modeltest.Key}
}

func complete(t *testing.T, e chatmodel.Endpoint) (*chatmodel.Answer, error) {
	request := chatmodel.Request{Model: "tabby-large", Temperature: new(0.7), MaxTokens: 99, Messages: []chatmodel.Message{{Role: "user", Content: "Hi"}}}
	return e.Complete(t.Context(), request, func(*chatmodel.Answer) {})
}

func describe(a *chatmodel.Answer, err error) string {
	text := a.Text.String()
	if a.Reasoning.Len() > 0 {
		text += fmt.Sprintf(" (thought %s, echo %t)", a.Reasoning.String(), a.EchoReasoning)
	}
	for _, call := range a.Calls {
		text += fmt.Sprintf(" [%s %s %s]", call.ID, call.Name, call.Arguments)
	}
	if a.Usage != nil {
		text += fmt.Sprintf(" %d+%d", a.Usage.Input, a.Usage.Output)
	}
	if err != nil {
		text += " ! " + err.Error()
	}
	return strings.TrimSpace(text)
}

func TestEveryDialectIsRead(t *testing.T) {
	const reported, broken = "Half ! the endpoint reported an error: no memory", "Half ! the connection ended before the reply was complete"
	served, endpoint := start(t)
	for name, c := range map[string]struct {
		answer modeltest.Answer
		want   string
	}{
		"usage in a last chunk without choices": {modeltest.Says(3, 4, "你", "好"), "你好 3+4"},
		"no usage":                              {func(s stream) { s.Say("Hi").Finish("stop").Raw("data: [DONE]") }, "Hi"},
		"zero usage is none":                    {modeltest.Says(0, 0, "Hi"), "Hi"},
		"no [DONE]":                             {func(s stream) { s.Say("Hi").Finish("stop") }, "Hi"},
		"running totals, CRLF, no space": {func(s stream) {
			s.Raw(`data:{"choices":[{"delta":{"content":"a"}}],"usage":{"prompt_tokens":3,"completion_tokens":1}}` + "\r")
			s.Raw(`data:{"choices":[{"delta":{"content":"b"},"finish_reason":"stop"}],"usage":{"prompt_tokens":3,"completion_tokens":2}}` + "\r")
		}, "ab 3+2"},
		"DeepSeek's keep-alive and reasoning": {func(s stream) {
			s.Raw(": keep-alive").Delta(`{"content":null,"reasoning_content":"hm"}`).Say("Hi").End("stop", 1, 2)
		}, "Hi (thought hm, echo true) 1+2"},
		"reasoning by its other name": {func(s stream) { s.Delta(`{"reasoning":"hm"}`).Say("Hi").End("stop", 1, 2) }, "Hi (thought hm, echo false) 1+2"},
		"split and interleaved calls": {func(s stream) {
			s.Call(0, "a", "f").Arguments(0, `{"x`).Call(1, "b", "g").Arguments(1, `{`).Arguments(0, `":1}`).Arguments(1, `}`).End("tool_calls", 1, 2)
		}, `[a f {"x":1}] [b g {}] 1+2`},
		"Ollama's calls that share an index": {func(s stream) {
			s.Call(0, "a", "f").Arguments(0, `{"x":1}`).Call(0, "b", "f").Arguments(0, `{"x":2}`).End("stop", 1, 2)
		}, `[a f {"x":1}] [b f {"x":2}] 1+2`},
		"arguments as an object": {func(s stream) {
			s.Delta(`{"tool_calls":[{"id":"a","function":{"name":"f","arguments":{"x":1}}}]}`).Finish("tool_calls")
		}, `[a f {"x":1}]`},
		"not streamed": {func(s stream) {
			s.JSON(200, `{"choices":[{"message":{"content":"Hi"},"finish_reason":"stop"}],"usage":{"prompt_tokens":1,"completion_tokens":2}}`)
		}, "Hi 1+2"},
		"an error in mid-stream": {func(s stream) {
			s.Say("Half").Raw(`data: {"error":{"message":"no memory","code":500}}`).Raw("data: [DONE]")
		}, reported},
		"an error as text":          {func(s stream) { s.Say("Half").Raw(`data: {"error":"no memory"}`) }, reported},
		"an error object":           {func(s stream) { s.Say("Half").Raw(`data: {"object":"error","message":"no memory"}`) }, reported},
		"llama.cpp's error field":   {func(s stream) { s.Say("Half").Raw(`error: {"code":400,"message":"no memory"}`).Raw("data: [DONE]") }, reported},
		"a dropped connection":      {func(s stream) { s.Say("Half"); panic(http.ErrAbortHandler) }, broken},
		"half a line":               {func(s stream) { s.Say("Half").Raw(`data: {"choi`) }, broken},
		"too much":                  {func(s stream) { s.Say("Half", strings.Repeat("a", 1<<20)) }, "Half ! the reply is larger than the limit of 1 MiB"},
		"a half-masked key":         {modeltest.Refuses(401, "Wrong key sk-the***0123."), "! the endpoint answered 401 Unauthorized: Wrong key ********."},
		"a proxy's page":            {func(s stream) { s.JSON(502, "<html>") }, "! the endpoint answered 502 Bad Gateway"},
		"a redirect to another API": {modeltest.Refuses(307, "", "Location", "http://127.0.0.1:0/"), "! the endpoint could not be reached: it redirects to another host or method; correct the URL"},
	} {
		served.Expect(c.answer)
		if got := describe(complete(t, endpoint)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestParametersThatAreRefusedByNameAreChanged(t *testing.T) {
	served, endpoint := start(t)
	served.Expect(modeltest.Refuses(400, "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."),
		modeltest.Refuses(400, "Unsupported value: 'temperature' does not support 0.7 with this model."), modeltest.Says(1, 1, "Hi"))
	const want = `{"model":"tabby-large","messages":[{"role":"user","content":"Hi"}],"stream":true,"stream_options":{"include_usage":true},"max_completion_tokens":99}`
	if _, err := complete(t, endpoint); err != nil || served.Last().Body != want {
		t.Errorf("sent %s, got %v", served.Last().Body, err)
	}
}

func TestRetryAfterIsSecondsOrADate(t *testing.T) {
	served, endpoint := start(t)
	for _, header := range []string{"3600", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)} {
		served.Expect(modeltest.Refuses(429, "slow down", "Retry-After", header))
		_, err := complete(t, endpoint)
		if refusal, ok := errors.AsType[*chatmodel.Error](err); !ok || refusal.RetryAfter == nil || refusal.RetryAfter.Round(time.Hour) != time.Hour {
			t.Errorf("%s gave %v", header, err)
		}
	}
}

func TestModelsAndBaseURLs(t *testing.T) {
	served, endpoint := start(t)
	for _, suffix := range []string{"", "/", "/chat/completions", "?api-version=1"} {
		endpoint.BaseURL = served.URL + suffix
		if names, err := endpoint.Models(t.Context()); !slices.Equal(names, []string{"siamese-mini", "tabby-large"}) {
			t.Errorf("%s gave %v, %v", endpoint.BaseURL, names, err)
		}
	}
	endpoint.Key = "sk-wrong"
	if _, err := endpoint.Models(t.Context()); fmt.Sprint(err) != "the endpoint answered 401 Unauthorized: Incorrect API key provided: Bearer ********" {
		t.Errorf("a wrong key gave %v", err)
	}
}

func TestToolsAreFittedToTheAPI(t *testing.T) {
	tool := chatmodel.NewTool("files.read", "", []byte(`{"type":"object","oneOf":[{"required":["a"]}]}`)).Function
	if !strings.HasPrefix(tool.Name, "files_read_") || string(tool.Parameters) != `{"type":"object","properties":{}}` {
		t.Errorf("got %s %s", tool.Name, tool.Parameters)
	}
	long := strings.Repeat("a", 100)
	if a, b := chatmodel.FunctionName(long+"1"), chatmodel.FunctionName(long+"2"); a == b || len(a) != 64 {
		t.Errorf("got %s and %s", a, b)
	}
}
