package openapi

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
)

const credentialHint = "Leave this out unless the API asks for it: the tool signs in by itself."

// credentialNames are those by which documents repeat a security scheme as a parameter, reduced by letters.
var credentialNames = []string{"token", "accesstoken", "authtoken", "apitoken", "apikey"}

// relax makes optional the required arguments that a model need not give.
func (t *tool) relax(a *argument) {
	switch {
	case t.repeatsCredential(a):
		// It stays an argument, and is not filled in: an API may mean another token by it, such as one to revoke.
		a.required = false
		a.schema.description = strings.TrimSpace(credentialHint + "\n" + a.schema.description)
		t.note("openapi.credential_parameter",
			"its parameter %s is made optional, because the tool signs in with the credential that was given", a.Name)
	case t.canSendDefault(a):
		a.required = false
		t.defaults = append(t.defaults, quote(a.name)+":"+a.schema.defaultValue)
	}
}

// defaultsObject is nil when the tool sends no default.
func (t *tool) defaultsObject() (jsontext.Value, error) {
	if len(t.defaults) == 0 {
		return nil, nil
	}
	encoded := jsontext.Value("{" + strings.Join(t.defaults, ",") + "}")
	err := encoded.Compact()
	return encoded, err
}

func (t *tool) repeatsCredential(a *argument) bool {
	if a.In == model.InPath || a.In == model.AsBody || !t.signsIn() {
		return false
	}
	name := letters(a.Name)
	return slices.Contains(credentialNames, name) || slices.ContainsFunc(t.Schemes, func(s Scheme) bool {
		return s.Kind == APIKey && letters(s.Parameter) == name && t.supplied[s.place()]
	})
}

// signsIn reports whether the tool sends a credential.
func (t *tool) signsIn() bool {
	return t.options.Connection != "" || t.supplied[place("header", "Authorization")] ||
		slices.ContainsFunc(t.Schemes, func(s Scheme) bool { return t.supplied[s.place()] })
}

func (t *tool) canSendDefault(a *argument) bool {
	// Documents often give an example as the default, and a write must not pick its own target.
	if a.In == model.InPath && !t.reads() && strings.HasSuffix(strings.TrimRight(t.path, "/"), "{"+a.Name+"}") {
		return false
	}
	return a.In != model.AsBody && a.Style != model.StyleFile && a.schema.hasUsableDefault()
}

// hasUsableDefault is false for a default that is empty, of another type, or not among the choices.
func (s *shape) hasUsableDefault() bool {
	if len(s.enum) > 0 && !slices.ContainsFunc(s.enum, func(c choice) bool { return c.value == s.defaultValue }) {
		return false
	}
	allows := func(name string) bool { return len(s.types) == 0 || slices.Contains(s.types, name) }
	value := gjson.Parse(s.defaultValue)
	switch {
	case value.Type == gjson.String:
		return value.Str != "" && allows("string")
	case value.Type == gjson.Number:
		return allows("number") || allows("integer")
	case value.IsBool():
		return allows("boolean")
	case value.IsArray():
		return len(value.Array()) > 0 && allows("array")
	default:
		return len(objectOf(value)) > 0 && allows("object")
	}
}
