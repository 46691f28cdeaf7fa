package rnacos

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// schema has the keywords that need mending. Any other, added by hand, is kept as it is.
type schema struct {
	Type       jsontext.Value            `json:"type,omitzero"`
	Properties map[string]jsontext.Value `json:"properties,omitzero"`
	Items      jsontext.Value            `json:"items,omitzero"`
	Required   []string                  `json:"required,omitempty"`
	Rest       map[string]jsontext.Value `json:",embed"`
}

var standardKeywords = map[string]string{"min_items": "minItems", "max_items": "maxItems"}

// standardSchema also sorts properties: r-nacos writes them in another order each time, which
// would make every export a new version.
func standardSchema(source jsontext.Value) jsontext.Value {
	var s schema
	if source.Kind() != '{' || json.Unmarshal(source, &s) != nil {
		return source // Checking the schema says what is wrong with it.
	}
	for theirs, standard := range standardKeywords {
		if value, ok := s.Rest[theirs]; ok {
			s.Rest[standard] = value
			delete(s.Rest, theirs)
		}
	}
	for name, property := range s.Properties {
		s.Properties[name] = standardSchema(property)
	}
	s.Items = standardSchema(s.Items)
	s.Required = slices.Compact(slices.Sorted(slices.Values(s.Required)))
	standard, err := json.Marshal(s, json.Deterministic(true))
	if err != nil {
		return source
	}
	return standard
}

const maxToolName = 64

var unfitInName = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)

// ToolName is a name that MCP clients accept. r-nacos allows any text; such a name keeps what it
// can, and a digest keeps it distinct and the same on every import.
func ToolName(name string) string {
	if len(name) <= maxToolName && !unfitInName.MatchString(name) {
		return name
	}
	digest := sha256.Sum256([]byte(name))
	suffix := fmt.Sprintf("_%x", digest[:4])
	kept := strings.Trim(unfitInName.ReplaceAllString(name, "_"), "_")
	if kept == "" {
		kept = "tool"
	}
	return kept[:min(len(kept), maxToolName-len(suffix))] + suffix
}
