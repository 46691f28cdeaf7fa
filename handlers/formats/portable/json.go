package portable

import (
	"bytes"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/wire"
)

// edit returns the new value of a member or an element. Nil drops a member.
type edit func(name string, value jsontext.Value) jsontext.Value

// mapMembers edits each member of an object. It returns object itself if none changes, or if it is not one.
func mapMembers(object jsontext.Value, change edit) jsontext.Value {
	type member struct {
		name  string
		value jsontext.Value
	}
	members := make([]member, 0, 16)
	changed := false
	for name, value := range wire.Members(object) {
		edited := change(name, value)
		changed = changed || !bytes.Equal(edited, value)
		members = append(members, member{name, edited})
	}
	if !changed {
		return object
	}
	edited := []byte{'{'}
	for _, m := range members {
		edited = wire.AppendMember(edited, m.name, m.value)
	}
	return append(edited, '}')
}

// mapElements is mapMembers for an array.
func mapElements(array jsontext.Value, change edit) jsontext.Value {
	all := elements(array)
	changed := false
	for i, value := range all {
		all[i] = change("", value)
		changed = changed || !bytes.Equal(all[i], value)
	}
	if !changed {
		return array
	}
	return encode(all)
}

func elements(array jsontext.Value) (all []jsontext.Value) {
	if array.Kind() != '[' {
		return nil
	}
	for _, value := range wire.Items(array) {
		all = append(all, value)
	}
	return all
}

func texts(array jsontext.Value) (all []string) {
	for _, value := range elements(array) {
		all = append(all, wire.Text(value))
	}
	return all
}

func encode[T string | jsontext.Value](list []T) jsontext.Value {
	// Text, and JSON that has been parsed, cannot fail with these options.
	encoded, _ := json.Marshal(list, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	return encoded
}

// describe adds a sentence to a schema's description.
func describe(schema jsontext.Value, sentence string) jsontext.Value {
	before := wire.Text(wire.Member(schema, "description"))
	if before != "" {
		sentence = before + " " + sentence
	}
	return wire.WithMember(schema, "description", wire.Quote(sentence))
}
