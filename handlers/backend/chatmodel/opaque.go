package chatmodel

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/wire"
)

// streamedMember is, for each type of reasoning detail that arrives in pieces, the member that does.
var streamedMember = map[string]string{"reasoning.text": "text", "reasoning.summary": "summary"}

// detail is an item of OpenRouter's reasoning_details. Its signature holds only for the whole of its text.
type detail struct {
	members jsontext.Value
	text    strings.Builder
}

// Opaque is the members of the answer that its endpoint expects back, or nil.
func (a *Answer) Opaque() jsontext.Value {
	var items [][]byte
	for _, d := range a.details {
		item := d.members
		if d.text.Len() > 0 {
			item = wire.WithMember(item, streamedMember[typeOf(item)], wire.Quote(d.text.String()))
		}
		items = append(items, item)
	}
	if len(items) == 0 {
		return a.opaque
	}
	return wire.WithMember(a.opaque, "reasoning_details", []byte("["+string(bytes.Join(items, []byte(",")))+"]"))
}

// addOpaque keeps a delta's opaque members, and returns how much that has added.
func (a *Answer) addOpaque(d *delta) (size int) {
	size -= len(a.opaque)
	a.opaque = overlaid(a.opaque, wire.WithMember(nil, "extra_content", d.ExtraContent))
	size += len(a.opaque)
	for _, piece := range wire.Items(d.Details) {
		if piece.Kind() == '{' && piece.IsValid() {
			size += a.addDetail(piece)
		}
	}
	return max(0, size)
}

func (a *Answer) addDetail(piece jsontext.Value) (size int) {
	member, streamed := streamedMember[typeOf(piece)]
	if !streamed || len(a.details) == 0 || !a.details[len(a.details)-1].goesOnWith(piece) {
		a.details = append(a.details, &detail{members: piece.Clone()})
		size = len(piece)
	}
	last := a.details[len(a.details)-1]
	if !streamed {
		return size
	}
	text := wire.Text(wire.Member(piece, member))
	last.text.WriteString(text)
	before := len(last.members)
	last.members = overlaid(last.members, wire.WithMember(piece, member, nil))
	return size + len(text) + len(last.members) - before
}

func (d *detail) goesOnWith(piece jsontext.Value) bool {
	return typeOf(d.members) == typeOf(piece) &&
		bytes.Equal(wire.Member(d.members, "index"), wire.Member(piece, "index"))
}

func typeOf(part jsontext.Value) string { return wire.Text(wire.Member(part, "type")) }

// overlaid is an object with the members of a later piece of it, but for the blanks that pad a stream's pieces.
func overlaid(object, piece jsontext.Value) jsontext.Value {
	if !piece.IsValid() { // It could not be stored.
		return object
	}
	for name, value := range wire.Members(piece) {
		if value.Kind() != 'n' && string(value) != `""` {
			object = wire.WithMember(object, name, value)
		}
	}
	return object
}
