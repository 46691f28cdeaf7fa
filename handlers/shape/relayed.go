package shape

import (
	"bytes"
	"context"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/wire"
)

// Result shapes a CallToolResult that another server wrote. Images, sound and files pass as they are.
func (s Shaper) Result(ctx context.Context, result jsontext.Value) jsontext.Value {
	if s.Fields == nil && (s.Budget == nil || len(result) <= s.Budget.Characters) {
		return result
	}
	p := partsOf(result)
	if p == nil {
		return result
	}
	p.cut(s.Fields)
	fitted := s.Budget != nil && s.fit(ctx, p)
	if fitted || s.Fields != nil {
		return p.json()
	}
	return result
}

// fit puts one text in place of all that a model reads of a result, if that is over the budget.
func (s Shaper) fit(ctx context.Context, p *parts) (changed bool) {
	var texts [][]byte
	var media []item
	for _, it := range p.items {
		text := it.readable()
		if text == nil {
			media = append(media, it)
		} else {
			texts = append(texts, text)
		}
	}
	if within(s.Budget.Characters, append(slices.Clip(texts), p.structured)...) {
		return false
	}
	body := withStructured(oneText(texts), p.structured)
	if !within(s.Budget.Characters, body) {
		body = s.firstPage(ctx, body, s.Budget.Characters)
	}
	p.items = append([]item{{others: jsontext.Value(`{"type":"text"`), text: body}}, media...)
	p.structured = nil
	return true
}

// readable is what a model reads of an item, and nil for media.
func (it item) readable() []byte {
	if it.text != nil {
		return it.text
	}
	object := it.json()
	if wire.Text(wire.Member(object, "type")) == "resource_link" {
		return object
	}
	resource := wire.Member(object, "resource")
	if wire.Member(resource, "text") != nil {
		return resource
	}
	return nil
}

// oneText makes a list of texts that are each JSON, as Python's SDK sends a list, and joins any others.
func oneText(texts [][]byte) []byte {
	if len(texts) == 1 {
		return texts[0]
	}
	if slices.ContainsFunc(texts, func(text []byte) bool { return !isJSON(text) }) {
		return bytes.Join(texts, []byte("\n\n"))
	}
	return listOf(texts)
}

func isJSON(text jsontext.Value) bool { return isContainer(text) && text.IsValid(lenient) }

// withStructured holds both a text and structuredContent, and says once what they say alike.
func withStructured(text []byte, structured jsontext.Value) []byte {
	if len(text) == 0 {
		return structured
	}
	if structured == nil || structured.Kind() == 'n' || bytes.Equal(text, structured) ||
		bytes.Equal(text, wrappedText(structured)) {
		return text
	}
	value := text
	if !isJSON(text) {
		value = jsonString(text)
	}
	if sameJSON(value, structured) || (isWrapper(structured) && sameJSON(value, wire.Member(structured, wrapperName))) {
		return text
	}
	both := wire.AppendMember(jsontext.Value("{"), "content", value)
	return append(wire.AppendMember(both, "structuredContent", structured), '}')
}

// sameJSON overlooks spaces, escapes and the order of members.
func sameJSON(a, b jsontext.Value) bool {
	a, errA := jsontext.AppendFormat(nil, a, jsontext.ReorderRawObjects(true))
	b, errB := jsontext.AppendFormat(nil, b, jsontext.ReorderRawObjects(true))
	return errA == nil && errB == nil && bytes.Equal(a, b)
}
