package schemaform

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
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
	root := gjson.ParseBytes(schema)
	name := strings.TrimSpace(p.Name)
	if _, taken := root.Get("properties").Map()[name]; taken {
		return nil, model.Invalid("name", "schemaform.taken", "is already taken")
	} else if name == "" {
		return nil, model.Invalid("name", "schemaform.empty", "must not be empty")
	}
	own := members{}.add("type", quoted(p.Type))
	if item, isList := strings.CutSuffix(p.Type, "[]"); isList {
		own = members{}.add("type", quoted("array")).add("items", members{}.add("type", quoted(item)).object())
	}
	if p.Description != "" {
		own = own.add("description", quoted(p.Description))
	}
	schema = withMember(root, "properties", withMember(root.Get("properties"), name, own.object()))
	if !p.Required {
		return schema, nil
	}
	var required []string
	for _, other := range root.Get("required").Array() {
		if other.Str != name {
			required = append(required, other.Str)
		}
	}
	list, err := json.Marshal(append(required, name), jsontext.AllowInvalidUTF8(true))
	return withMember(gjson.ParseBytes(schema), "required", list), err
}

// withMember replaces a member of an object where it stands, or adds it at the end.
func withMember(object gjson.Result, key string, value []byte) jsontext.Value {
	var result members
	if object.IsObject() {
		for name, old := range object.ForEach {
			if name.Str == key {
				result = result.add(key, value)
				value = nil
			} else {
				result = result.add(name.Str, []byte(old.Raw))
			}
		}
	}
	if value != nil {
		result = result.add(key, value)
	}
	return result.object()
}

// Without drops a member of an object. Anything else comes back as it is.
func Without(object jsontext.Value, key string) jsontext.Value {
	if object.Kind() != '{' || !object.IsValid() {
		return object
	}
	var result members
	for name, value := range gjson.ParseBytes(object).ForEach {
		if name.Str != key {
			result = result.add(name.Str, []byte(value.Raw))
		}
	}
	return result.object()
}
