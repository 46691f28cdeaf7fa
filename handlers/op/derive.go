package op

import (
	stdjson "encoding/json"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/invopop/jsonschema"

	"github.com/catflap/catflap/db/model"
)

const confirmField = "confirm"

// reflector reads three tags: json for the name, doc for the description, and jsonschema for
// the rest (required, default=, enum=, pattern=, minimum= and so on).
var reflector = jsonschema.Reflector{
	Anonymous:                  true,
	DoNotReference:             true,
	RequiredFromJSONSchemaTags: true,
	LookupComment: func(owner reflect.Type, name string) string {
		if owner.Kind() != reflect.Struct {
			return ""
		}
		field, _ := owner.FieldByName(name)
		return field.Tag.Get("doc")
	},
	Mapper: func(t reflect.Type) *jsonschema.Schema {
		switch t {
		case reflect.TypeFor[jsontext.Value]():
			return &jsonschema.Schema{Type: "object"}
		case reflect.TypeFor[model.Time](), reflect.TypeFor[model.Duration]():
			return &jsonschema.Schema{Type: "string"}
		case reflect.TypeFor[model.Scope]():
			scope := &jsonschema.Schema{Type: "string"}
			for _, name := range model.KeyScopes {
				scope.Enum = append(scope.Enum, name)
			}
			return scope
		default:
			return nil
		}
	},
}

// derived is the schema and the defaults that come from an input struct's tags.
type derived struct {
	schema jsontext.Value
	// defaults holds {"name": value} for each field that has a default.
	defaults map[string]jsontext.Value
}

// derive panics on a struct that cannot be described, which a test of every operation catches.
func derive(input reflect.Type, confirm bool) derived {
	schema := reflector.ReflectFromType(input)
	schema.Version = ""
	d := derived{defaults: map[string]jsontext.Value{}}
	for name, property := range schema.Properties.FromOldest() {
		if property.Default != nil {
			d.defaults[name] = must(stdjson.Marshal(map[string]any{name: property.Default}))
		}
	}
	if confirm {
		schema.Properties.Set(confirmField, &jsonschema.Schema{
			Type: "boolean", Default: false, Description: "Set to true to make the change.",
		})
	}
	d.schema = must(stdjson.Marshal(schema))
	return d
}

// fillDefaults sets the fields of input that the call left out.
func (d derived) fillDefaults(input any, given map[string]any) error {
	for name, value := range d.defaults {
		if _, ok := given[name]; !ok {
			if err := json.Unmarshal(value, input); err != nil {
				return err
			}
		}
	}
	return nil
}

func must(encoded []byte, err error) jsontext.Value {
	if err != nil {
		panic(err)
	}
	return encoded
}
