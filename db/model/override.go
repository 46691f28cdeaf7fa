package model

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Override changes how the tools that a pattern matches look to clients. A release keeps its
// overrides as entries of its tool list, so that they are compared, published and rolled back with it.
type Override struct {
	Tool        string         `json:"tool" jsonschema:"required,minLength=1,maxLength=300" doc:"A tool's name, a glob, or SOURCE/NAME. It also covers tools that appear later."`
	As          string         `json:"as,omitzero" jsonschema:"pattern=^[A-Za-z0-9_.-]{0\\,64}$" doc:"The name that clients see."`
	Description string         `json:"description,omitzero" doc:"Replaces the tool's own."`
	Pin         jsontext.Value `json:"pin,omitzero" doc:"Arguments that leave the schema and are always sent with these values."`
	Fields      []string       `json:"fields,omitempty" doc:"What is kept of a JSON result, such as user.login. Lists are walked through."`
}

// IsEmpty reports whether the override changes nothing.
func (o *Override) IsEmpty() bool {
	return o.As == "" && o.Description == "" && len(o.Pin) == 0 && len(o.Fields) == 0
}

// OverridesOf picks the overrides out of a tool list.
func OverridesOf(entries []Binding) (overrides []Override) {
	for i := range entries {
		if entries[i].Override != nil {
			overrides = append(overrides, *entries[i].Override)
		}
	}
	return overrides
}

// WithoutOverrides copies the entries of a tool list that offer tools.
func WithoutOverrides(entries []Binding) []Binding {
	return slices.DeleteFunc(slices.Clone(entries), func(b Binding) bool { return b.Override != nil })
}

// WithOverrides copies a tool list, with other overrides in place of its own.
func WithOverrides(entries []Binding, overrides []Override) []Binding {
	entries = WithoutOverrides(entries)
	for _, override := range overrides {
		entries = append(entries, Binding{Override: &override})
	}
	return entries
}

// Bindings is encoded without its overrides, as an operation's tools are written.
type Bindings []Binding

// MarshalJSONTo implements json.MarshalerTo.
func (l Bindings) MarshalJSONTo(out *jsontext.Encoder) error {
	return json.MarshalEncode(out, WithoutOverrides(l))
}

// FormerNames lists, by an override's pattern, the names that it has given a tool. Denials and
// switches that were written against one keep holding after it changes.
type FormerNames map[string][]string

// formerNamesMark starts the keys under which Prefixes hold FormerNames. No upstream's name has a colon.
const formerNamesMark = "as:"

// Prefixes gives the names in the form in which they are stored.
func (names FormerNames) Prefixes() Prefixes {
	prefixes := Prefixes{}
	for pattern, list := range names {
		prefixes[formerNamesMark+pattern] = list
	}
	return prefixes
}

// FormerNames is the reverse of FormerNames.Prefixes.
func (p Prefixes) FormerNames() FormerNames {
	names := FormerNames{}
	for owner, list := range p {
		if pattern, ok := strings.CutPrefix(owner, formerNamesMark); ok {
			names[pattern] = list
		}
	}
	return names
}
