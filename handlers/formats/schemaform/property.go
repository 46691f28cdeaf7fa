package schemaform

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

// Types are those that a new Property can have.
var Types = []string{"string", "integer", "number", "boolean", "string[]", "object"}

// Property is a parameter as someone describes it who would rather not write a schema.
type Property struct {
	Name        string `json:"name"`
	Type        string `json:"type"`
	Description string `json:"description"`
	Required    bool   `json:"required"`
}

// AddTo appends the property to a schema, which may be empty, and keeps the rest as it is.
func (p Property) AddTo(schema jsontext.Value) (jsontext.Value, error) {
	if len(schema) == 0 {
		schema = jsontext.Value(`{"type":"object"}`)
	}
	name := strings.TrimSpace(p.Name)
	properties := wire.Member(schema, "properties")
	if wire.Member(properties, name) != nil {
		return nil, model.Invalid("name", "schemaform.taken", "is already taken")
	}
	if name == "" {
		return nil, model.Invalid("name", "schemaform.empty", "must not be empty")
	}
	own := ofType(p.Type)
	if item, isList := strings.CutSuffix(p.Type, "[]"); isList {
		own = wire.WithMember(ofType("array"), "items", ofType(item))
	}
	own = wire.WithMember(own, "description", wire.Quote(p.Description))
	schema = wire.WithMember(schema, "properties", wire.WithMember(properties, name, own))
	if !p.Required {
		return schema, nil
	}
	var required []string
	for _, other := range wire.Items(wire.Member(schema, "required")) {
		if wire.Text(other) != name {
			required = append(required, wire.Text(other))
		}
	}
	list, err := json.Marshal(append(required, name), jsontext.AllowInvalidUTF8(true))
	return wire.WithMember(schema, "required", list), err
}

func ofType(name string) jsontext.Value { return wire.WithMember(nil, "type", quoted(name)) }

// Without drops a member of an object. Anything else comes back as it is.
func Without(object jsontext.Value, key string) jsontext.Value {
	if object.Kind() != '{' || !object.IsValid() {
		return object
	}
	return wire.WithMember(object, key, nil)
}
