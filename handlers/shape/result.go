package shape

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/wire"
)

// wrapperName is where Python's SDKs put a value that is not an object, in structuredContent but not in the text.
const wrapperName = "result"

// parts is a CallToolResult, taken apart once.
type parts struct {
	items      []item
	structured jsontext.Value
	// others is an open object of the remaining members.
	others jsontext.Value
}

// item is one of a result's content.
type item struct {
	// others is an open object of the members other than text.
	others jsontext.Value
	// text is nil unless the item is of the type text.
	text []byte
}

// partsOf gives nil for a result that has no content, such as a prompt or a request for input.
func partsOf(result jsontext.Value) *parts {
	p := &parts{others: jsontext.Value("{")}
	var content jsontext.Value
	for name, value := range wire.Members(result) {
		switch name {
		case "content":
			content = value
		case "structuredContent":
			p.structured = value
		default:
			p.others = wire.AppendMember(p.others, name, value)
		}
	}
	if content == nil && p.structured == nil {
		return nil
	}
	for _, value := range wire.Items(content) {
		p.items = append(p.items, itemOf(value))
	}
	return p
}

func itemOf(object jsontext.Value) item {
	it := item{others: jsontext.Value("{")}
	for name, value := range wire.Members(object) {
		if name == "text" && value.Kind() == '"' {
			it.text = unquoted(value)
		} else {
			it.others = wire.AppendMember(it.others, name, value)
		}
	}
	return it
}

func (it item) json() jsontext.Value {
	object := it.others[:len(it.others):len(it.others)]
	if it.text != nil {
		object = wire.AppendMember(object, "text", jsonString(it.text))
	}
	return append(object, '}')
}

func (p *parts) json() jsontext.Value {
	result := jsontext.Value(`{"content":[`)
	for i, it := range p.items {
		if i > 0 {
			result = append(result, ',')
		}
		result = append(result, it.json()...)
	}
	result = wire.AppendMember(append(result, ']'), "structuredContent", p.structured)
	if len(p.others) > 1 {
		result = append(append(result, ','), p.others[1:]...)
	}
	return append(result, '}')
}

// cut keeps the same fields of structuredContent and of each text that is JSON.
func (p *parts) cut(f *Fields) {
	if f == nil {
		return
	}
	wrapped := isWrapper(p.structured)
	if wrapped {
		f = f.ofWrapper()
	}
	p.structured = f.Cut(p.structured)
	if wrapped {
		text := wrappedText(p.structured)
		if isContainer(text) {
			p.structured = wire.WithMember(nil, wrapperName, jsonString(f.members[wrapperName].Cut(text)))
		}
	}
	for i, it := range p.items {
		if wrapped && !isWrapper(it.text) {
			p.items[i].text = f.members[wrapperName].Cut(it.text)
		} else {
			p.items[i].text = f.Cut(it.text)
		}
	}
}

func isWrapper(object jsontext.Value) bool {
	found := false
	for name := range wire.Members(object) {
		if name != wrapperName {
			return false
		}
		found = true
	}
	return found
}

// wrappedText is the string that a wrapper holds, or nil. Python tools often return their JSON as one.
func wrappedText(structured jsontext.Value) []byte {
	if !isWrapper(structured) {
		return nil
	}
	value := wire.Member(structured, wrapperName)
	if value.Kind() != '"' {
		return nil
	}
	return unquoted(value)
}

// ofWrapper lets fields be written for the wrapped value or for its wrapper.
func (f *Fields) ofWrapper() *Fields {
	if _, named := f.members[wrapperName]; named && len(f.members) == 1 {
		return f
	}
	wrapper := newFields()
	wrapper.set(wrapperName, f)
	return wrapper
}
