package wire

import (
	"iter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Members of _meta that stateless revisions define.
const (
	MetaRevision     = "io.modelcontextprotocol/protocolVersion"
	MetaCapabilities = "io.modelcontextprotocol/clientCapabilities"
	MetaClient       = "io.modelcontextprotocol/clientInfo"
	MetaServer       = "io.modelcontextprotocol/serverInfo"
	MetaLogLevel     = "io.modelcontextprotocol/logLevel"
	MetaSubscription = "io.modelcontextprotocol/subscriptionId"
)

// Items walks the members of an object, or the elements of an array with empty names, in order.
// Any other value has no items. The values are slices of container, and a repeated name comes twice.
func Items(container jsontext.Value) iter.Seq2[string, jsontext.Value] {
	return func(yield func(string, jsontext.Value) bool) { walk(container, yield) }
}

// Members is Items for an object alone.
func Members(object jsontext.Value) iter.Seq2[string, jsontext.Value] {
	return func(yield func(string, jsontext.Value) bool) {
		if object.Kind() == '{' {
			walk(object, yield)
		}
	}
}

// walkOptions accept files from other programs. A request has been checked for repeated names by Parse.
var walkOptions = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

func walk(container jsontext.Value, yield func(string, jsontext.Value) bool) {
	kind := container.Kind()
	if kind != '{' && kind != '[' {
		return
	}
	p := parsers.Get().(*parser)
	defer p.free()
	p.resetWith(container, walkOptions)
	p.token()
	for p.decoder.PeekKind() != '}' && p.decoder.PeekKind() != ']' {
		name := ""
		if kind == '{' {
			name = string(p.name())
		}
		value := p.value()
		if p.err != nil || !yield(name, value) {
			return
		}
	}
}

// Member finds the value at a path of names, or returns nil.
func Member(object jsontext.Value, path ...string) jsontext.Value {
	if len(path) == 0 {
		return object
	}
	for name, value := range Members(object) {
		if name == path[0] {
			return Member(value, path[1:]...)
		}
	}
	return nil
}

// AppendMember adds a member to an object that is still open, unless the value is nil.
func AppendMember(dst []byte, name string, value jsontext.Value) []byte {
	if value == nil {
		return dst
	}
	if dst[len(dst)-1] != '{' {
		dst = append(dst, ',')
	}
	dst, _ = jsontext.AppendQuote(dst, name) // Bad UTF-8 is replaced.
	return append(append(dst, ':'), value...)
}

// WithMember copies an object with one member replaced in its place, added, or removed by nil.
func WithMember(object jsontext.Value, name string, value jsontext.Value) jsontext.Value {
	changed := append(make([]byte, 0, len(object)+len(name)+len(value)+6), '{')
	for other, kept := range Members(object) {
		if other == name {
			kept, value = value, nil
		}
		changed = AppendMember(changed, other, kept)
	}
	return append(AppendMember(changed, name, value), '}')
}

// Quote makes a JSON string, or nil of empty text.
func Quote(text string) jsontext.Value {
	if text == "" {
		return nil
	}
	quoted, _ := jsontext.AppendQuote(make([]byte, 0, len(text)+2), text) // Bad UTF-8 is replaced.
	return quoted
}

// Text is the text of a JSON string, and empty for any other value.
func Text(value jsontext.Value) string { return string(unquote(value)) }
