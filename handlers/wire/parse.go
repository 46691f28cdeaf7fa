package wire

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	// MaxRequest is the size limit of a request, in bytes.
	MaxRequest = 16 << 20
	// MaxBatch is how many messages a batch may hold.
	MaxBatch = 100
)

// ErrTooLarge answers a request of more than MaxRequest bytes.
var ErrTooLarge = Errorf(InvalidRequest, "Invalid Request: larger than the limit of %d MiB", MaxRequest>>20)

// parser walks a body once. After its first error every read yields nothing.
type parser struct {
	body    []byte
	source  bytes.Buffer
	decoder jsontext.Decoder
	err     error
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

// Parse reads one message or a batch of them. The messages point into body.
func Parse(body []byte) (messages []Message, batch bool, failure *Error) {
	body = bytes.TrimPrefix(body, []byte("\uFEFF"))
	p := parsers.Get().(*parser)
	defer p.free()
	if p.tooDeep(body) {
		return nil, false, Errorf(InvalidRequest, "Invalid Request: JSON nests deeper than the limit of %d", MaxDepth)
	}

	p.reset(body)
	if batch = p.decoder.PeekKind() == '['; batch {
		for p.token(); p.err == nil && p.decoder.PeekKind() != ']'; {
			if len(messages) == MaxBatch {
				return nil, true, Errorf(InvalidRequest, "Invalid Request: a batch holds at most %d messages", MaxBatch)
			}
			messages = append(messages, p.message())
		}
		p.token()
	} else {
		messages = []Message{p.message()}
	}

	switch {
	case errors.Is(p.err, io.EOF):
		return nil, batch, Errorf(ParseError, "Parse error: the request is empty")
	case p.err != nil:
		return nil, batch, Errorf(ParseError, "Parse error: %.200s", strings.TrimPrefix(p.err.Error(), "jsontext: "))
	case len(bytes.TrimLeft(body[p.decoder.InputOffset():], " \t\r\n")) > 0:
		return nil, batch, Errorf(ParseError, "Parse error: there is text after the JSON value")
	case len(messages) == 0:
		return nil, batch, Errorf(InvalidRequest, "Invalid Request: the batch is empty")
	}
	return messages, batch, nil
}

// reset lets bad UTF-8 through, so that whoever reads the value can blame it under the request's id.
func (p *parser) reset(body []byte) { p.resetWith(body, jsontext.AllowInvalidUTF8(true)) }

func (p *parser) resetWith(body []byte, options jsontext.Options) {
	p.body, p.source, p.err = body, *bytes.NewBuffer(body), nil
	p.decoder.Reset(&p.source, options)
}

func (p *parser) free() {
	p.reset(nil)
	parsers.Put(p)
}

// tooDeep needs to look closely only at a body that has enough brackets to pass the limit.
func (p *parser) tooDeep(body []byte) bool {
	if bytes.Count(body, []byte("{"))+bytes.Count(body, []byte("[")) <= MaxDepth {
		return false
	}
	for p.reset(body); p.err == nil; p.token() {
		if p.decoder.StackDepth() > MaxDepth {
			return true
		}
	}
	return false
}

func (p *parser) message() (m Message) {
	var version, method, failure jsontext.Value
	for open := p.enter(); open && p.more(); {
		switch string(p.name()) {
		case "jsonrpc":
			version = p.value()
		case "id":
			m.ID = p.value()
		case "method":
			method = p.value()
		case "params":
			p.params(&m.Params)
		case "result":
			p.result(&m)
		case "error":
			failure = p.value()
		default:
			p.value()
		}
	}
	m.Method = string(unquote(method))

	problem := ""
	switch kind := m.ID.Kind(); {
	case kind == '{' || kind == '[' || kind == 't' || kind == 'f' || !utf8.Valid(m.ID):
		m.ID, problem = nil, "id should be a string or a number"
	case string(unquote(version)) != "2.0":
		problem = `a message is an object with "jsonrpc": "2.0"`
	case m.Method == "" && (method != nil || m.ID == nil || (m.Result == nil && failure == nil)):
		problem = "method should be a string"
	case m.Params.Raw != nil && m.Params.Raw.Kind() != '{':
		m.Invalid = Errorf(InvalidParams, "Invalid params: params should be an object")
	case failure != nil:
		var decoded *Error
		if json.Unmarshal(failure, &decoded, jsontext.AllowInvalidUTF8(true)) != nil {
			problem = "error should be an object with a code and a message"
		}
		m.Error = decoded
	}
	if problem != "" {
		m.Invalid = Errorf(InvalidRequest, "Invalid Request: %s", problem)
	}
	return m
}

func (p *parser) params(params *Params) {
	start := p.decoder.InputOffset()
	for open := p.enter(); open && p.more(); {
		switch string(p.name()) {
		case "name":
			params.Name = string(unquote(p.value()))
		case "uri":
			params.URI = string(unquote(p.value()))
		case "arguments":
			params.Arguments = p.value()
		case "_meta":
			p.meta(params)
		default:
			params.HasOthers = true
			p.value()
		}
	}
	if raw := p.since(start); raw.Kind() != 'n' {
		params.Raw = raw
	}
}

func (p *parser) result(m *Message) {
	start := p.decoder.InputOffset()
	for open := p.enter(); open && p.more(); {
		switch string(p.name()) {
		case "isError":
			m.IsError = p.value().Kind() == 't'
		case "resultType":
			m.Typed, m.Unfinished = true, string(unquote(p.value())) != "complete"
		default:
			p.value()
		}
	}
	m.Result = p.since(start)
}

// since is the value that was read after the name which ended at start.
func (p *parser) since(start int64) jsontext.Value {
	end := p.decoder.InputOffset()
	return bytes.TrimLeft(p.body[start:end:end], ": \t\r\n")
}

func (p *parser) meta(params *Params) {
	start := p.decoder.InputOffset()
	for open := p.enter(); open && p.more(); {
		switch string(p.name()) {
		case MetaRevision:
			params.Revision = Revision(unquote(p.value()))
		case MetaCapabilities:
			params.Capabilities = p.value()
		default:
			p.value()
		}
	}
	params.Meta = p.since(start)
}

// enter steps into the next value if it is an object, and over it if not.
func (p *parser) enter() bool {
	if p.decoder.PeekKind() != '{' {
		p.value()
		return false
	}
	p.token()
	return true
}

// more reports whether the object has another member, and steps out of it if not.
func (p *parser) more() bool {
	if p.err == nil && p.decoder.PeekKind() == '}' {
		p.token()
		return false
	}
	return p.err == nil
}

func (p *parser) name() []byte { return unquote(p.value()) }

func (p *parser) token() {
	if p.err == nil {
		_, p.err = p.decoder.ReadToken()
	}
}

// value is cut from the body, because the decoder's own slice lasts only until its next read.
func (p *parser) value() jsontext.Value {
	if p.err != nil {
		return nil
	}
	var value jsontext.Value
	if value, p.err = p.decoder.ReadValue(); p.err != nil {
		return nil
	}
	end := int(p.decoder.InputOffset())
	return p.body[end-len(value) : end : end]
}

// unquote gives the text of a JSON string, and nothing for another kind of value.
func unquote(value jsontext.Value) []byte {
	if value.Kind() != '"' {
		return nil
	}
	if bytes.IndexByte(value, '\\') < 0 {
		return value[1 : len(value)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, value) // Bad UTF-8 becomes U+FFFD, which names nothing.
	return text
}
