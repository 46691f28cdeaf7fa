package op

import (
	"net/url"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/wire"
)

var definitionKeywords = []string{"$defs", "definitions"}

// withoutUnused drops the definitions that only pinned arguments, or an inlined reference, needed in the original.
func withoutUnused(schema, original jsontext.Value) jsontext.Value {
	used := usedDefinitions(schema)
	usedBefore := usedDefinitions(original)
	if used.unfollowed {
		return schema
	}
	for _, keyword := range definitionKeywords {
		all := wire.Member(schema, keyword)
		if all.Kind() != '{' {
			continue
		}
		kept := jsontext.Value("{")
		for name, value := range wire.Members(all) {
			at := definition{keyword, name}
			if used.definitions[at] || !usedBefore.definitions[at] {
				kept = wire.AppendMember(kept, name, value)
			}
		}
		if len(kept) == 1 {
			schema = wire.WithMember(schema, keyword, nil)
		} else {
			schema = wire.WithMember(schema, keyword, append(kept, '}'))
		}
	}
	return schema
}

type definition struct{ keyword, name string }

// references finds the definitions that a schema reaches.
type references struct {
	all         map[definition]jsontext.Value
	definitions map[definition]bool
	// unfollowed is set by a reference that is no path, such as an anchor, and so may mean any definition.
	unfollowed bool
}

func usedDefinitions(schema jsontext.Value) *references {
	r := &references{all: map[definition]jsontext.Value{}, definitions: map[definition]bool{}}
	for _, keyword := range definitionKeywords {
		for name, value := range wire.Members(wire.Member(schema, keyword)) {
			r.all[definition{keyword, name}] = value
		}
		schema = wire.WithMember(schema, keyword, nil)
	}
	r.search(schema)
	return r
}

func (r *references) search(schema jsontext.Value) {
	for keyword, value := range wire.Items(schema) {
		if (keyword == "$ref" || keyword == "$dynamicRef") && value.Kind() == '"' {
			r.follow(wire.Text(value))
		} else {
			r.search(value)
		}
	}
}

func (r *references) follow(reference string) {
	address, err := url.Parse(reference)
	if err != nil || (reference != "#" && !strings.HasPrefix(reference, "#/")) {
		r.unfollowed = true
		return
	}
	var at definition
	for token := range jsontext.Pointer(address.Fragment).Tokens() {
		if at.keyword != "" {
			at.name = token
			break
		}
		at.keyword = token
	}
	if !r.definitions[at] {
		r.definitions[at] = true
		r.search(r.all[at])
	}
}
