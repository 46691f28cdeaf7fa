package chatmodel

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/budget"
	"github.com/catflap/catflap/handlers/wire"
)

// Answer is what a model has written.
type Answer struct {
	// Accepted is set once the endpoint has taken the request on.
	Accepted        bool
	Text, Reasoning strings.Builder
	// EchoReasoning is set when the reasoning came as reasoning_content, which DeepSeek wants back.
	EchoReasoning bool
	Calls         []*PartialCall
	// Finish is the endpoint's finish_reason.
	Finish string
	// Usage is nil unless the endpoint reported it.
	Usage *Usage
	// Refused names the request's parameters that the endpoint did not take.
	Refused []string

	opaque  jsontext.Value
	details []*detail
	size    int
}

// PartialCall is a Call as it arrives.
type PartialCall struct {
	index     int
	ID, Name  string
	Arguments []byte
	// Opaque holds the members that are the endpoint's own.
	Opaque jsontext.Value
}

// Usage is a request's tokens.
type Usage struct{ Input, Output int64 }

// Started reports whether any token has arrived.
func (a *Answer) Started() bool { return a.size > 0 }

// chunk is a piece of a stream or, with Message in place of Delta, a whole answer.
type chunk struct {
	Choices []struct {
		Delta   *delta `json:"delta"`
		Message *delta `json:"message"`
		Finish  string `json:"finish_reason"`
	} `json:"choices"`
	Usage struct {
		Input  *int64 `json:"prompt_tokens"`
		Output *int64 `json:"completion_tokens"`
	} `json:"usage"`
	Error  jsontext.Value `json:"error"`
	Object string         `json:"object"`
}

type delta struct {
	Content          jsontext.Value `json:"content"`
	Refusal          string         `json:"refusal"`
	Reasoning        string         `json:"reasoning"`
	ReasoningContent string         `json:"reasoning_content"`
	Calls            []callDelta    `json:"tool_calls"`
	Details          jsontext.Value `json:"reasoning_details"`
	ExtraContent     jsontext.Value `json:"extra_content"`
}

// readContent takes a string or, as Mistral's reasoning models send, a list of parts.
func readContent(content jsontext.Value) (text, thinking string) {
	if content.Kind() != '[' {
		return strings.ToValidUTF8(wire.Text(content), "\uFFFD"), ""
	}
	var said, thought strings.Builder
	for _, part := range wire.Items(content) {
		partText, _ := readContent(wire.Member(part, "text"))
		said.WriteString(partText)
		partThinking, _ := readContent(wire.Member(part, "thinking"))
		thought.WriteString(partThinking)
	}
	return said.String(), thought.String()
}

type callDelta struct {
	Index    int            `json:"index"`
	ID       string         `json:"id"`
	Type     string         `json:"type"`
	Opaque   jsontext.Value `json:",embed"`
	Function struct {
		Name      string         `json:"name"`
		Arguments jsontext.Value `json:"arguments"`
	} `json:"function"`
}

func (a *Answer) read(ctx context.Context, response *http.Response, grew func()) error {
	kind := response.Header.Get("Content-Type")
	// Many answers at once, each with a huge line or body, wait for room in turn.
	meter := budget.NewMeter(ctx, response.Body, budget.From(ctx).Owner)
	defer meter.Release()
	switch {
	case strings.HasPrefix(kind, "text/html"):
		return errForeign
	case strings.HasPrefix(kind, "application/json"): // The endpoint does not stream.
		body, err := readWhole(meter)
		if err == nil {
			err = a.add(body, grew)
		}
		if err == nil && a.Finish == "" && !a.Started() {
			return errForeign
		}
		return err
	}
	// Read by lines, not as events: llama.cpp sends errors in an "error:" field, which an SSE parser would drop.
	in := bufio.NewReader(meter)
	for {
		line, tooLong, err := wire.ReadLine(in)
		field, value, _ := bytes.Cut(line, []byte(":"))
		value = bytes.TrimSpace(value)
		switch {
		case tooLong:
			return tooLarge(wire.MaxRequest)
		case err != nil && a.Finish != "":
			return nil
		case err != nil:
			return errBroken
		case string(field) == "error":
			return failureOf(value)
		case string(field) != "data" || len(value) == 0:
		case string(value) == "[DONE]":
			return nil
		default:
			if err := a.add(value, grew); err != nil {
				return err
			}
		}
		_ = meter.End(0) // The next read fails in the same way.
		meter.Release()
	}
}

func (a *Answer) add(data []byte, grew func()) error {
	var c chunk
	if json.Unmarshal(data, &c, lenient) != nil {
		if a.Started() { // Most likely half of a line.
			return errBroken
		}
		return errForeign
	}
	// Some endpoints repeat a running total in every chunk.
	in, out := c.Usage.Input, c.Usage.Output
	if in != nil && out != nil && *in >= 0 && *out >= 0 && *in+*out > 0 {
		a.Usage = &Usage{*in, *out}
	}
	if c.Object == "error" || (len(c.Error) > 0 && c.Error.Kind() != 'n') {
		return failureOf(data)
	}
	if len(c.Choices) == 0 {
		return nil
	}
	choice := c.Choices[0]
	before := a.size
	a.Finish = cmp.Or(choice.Finish, a.Finish)
	d := cmp.Or(choice.Delta, choice.Message, new(delta))
	text, thinking := readContent(d.Content)
	text += d.Refusal
	reasoning := cmp.Or(d.ReasoningContent, d.Reasoning, thinking)
	a.size += len(text) + len(reasoning) + a.addOpaque(d)
	for _, piece := range d.Calls {
		a.size += a.addCall(piece)
	}
	if a.size > maxAnswer {
		return tooLarge(maxAnswer)
	}
	if len(a.Calls) > maxCalls {
		return model.Problemf("chatmodel.too_many_calls",
			"the model asked for more than the limit of %d calls at once", maxCalls)
	}
	a.Text.WriteString(text)
	a.Reasoning.WriteString(reasoning)
	a.EchoReasoning = a.EchoReasoning || d.ReasoningContent != ""
	if a.size > before {
		grew()
	}
	return nil
}

// addCall joins a piece to its call, and returns its size. Ollama can give every call index 0,
// so a new id starts a new call too.
func (a *Answer) addCall(piece callDelta) int {
	var call *PartialCall
	for _, known := range slices.Backward(a.Calls) {
		if known.index == piece.Index && (piece.ID == "" || known.ID == "" || piece.ID == known.ID) {
			call = known
			break
		}
	}
	if call == nil {
		call = &PartialCall{index: piece.Index}
		a.Calls = append(a.Calls, call)
	}
	var arguments string
	raw := piece.Function.Arguments
	if len(raw) > 0 && json.Unmarshal(raw, &arguments, lenient) != nil {
		arguments = strings.ToValidUTF8(string(raw), "\uFFFD") // An object, where the API has its text.
	}
	if piece.Function.Name != call.Name {
		call.Name += piece.Function.Name
	}
	call.ID = cmp.Or(call.ID, piece.ID)
	call.Arguments = append(call.Arguments, arguments...)
	before := len(call.Opaque)
	call.Opaque = overlaid(call.Opaque, piece.Opaque)
	return len(piece.ID) + len(piece.Function.Name) + len(arguments) + max(0, len(call.Opaque)-before)
}
