package portable

import (
	"bytes"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/wire"
)

// maxDepth bounds the work on a schema from another server: each level is read again by the next.
const maxDepth = 64

var (
	anything = jsontext.Value(`{}`)
	nothing  = jsontext.Value(`{"not":{}}`)
)

// mender walks one schema.
type mender struct {
	root jsontext.Value
	// resolves remembers each $ref, since finding its target reads the schema again.
	resolves map[string]bool
	// compiled is set for an output schema, which a client compiles as it reads the list.
	compiled bool
}

// mendSchema drops malformed keywords and dangling references, and gives every array its items.
func mendSchema(schema jsontext.Value) jsontext.Value {
	m := mender{root: schema, resolves: map[string]bool{}}
	return m.schema(schema, 0)
}

func mendOutput(schema jsontext.Value) jsontext.Value {
	m := mender{root: schema, resolves: map[string]bool{}, compiled: true}
	return m.schema(schema, 0)
}

func (m mender) schema(schema jsontext.Value, depth int) jsontext.Value {
	if schema.Kind() != '{' || depth > maxDepth {
		return schema
	}
	isArray, hasItems := false, false
	schema = mapMembers(schema, func(keyword string, value jsontext.Value) jsontext.Value {
		value = m.keyword(keyword, value, depth+1)
		isArray = isArray || (keyword == "type" && bytes.Contains(value, []byte(`"array"`)))
		hasItems = hasItems || (keyword == "items" && value != nil)
		return value
	})
	if m.compiled {
		schema = compilable(schema)
	}
	if isArray && !hasItems {
		return wire.WithMember(schema, "items", anything)
	}
	return schema
}

// keyword returns the mended value of a keyword, or nil to drop it.
func (m mender) keyword(keyword string, value jsontext.Value, depth int) jsontext.Value {
	below := func(_ string, schema jsontext.Value) jsontext.Value { return m.schema(schema, depth) }
	if keywordKinds.keep(keyword, value) == nil {
		return nil
	}
	switch keyword {
	case "type":
		if !namesTypes(value) {
			return nil
		}
	case "required":
		if !onlyTexts(value) {
			return nil
		}
	case "$ref":
		if !m.leadsSomewhere(wire.Text(value)) {
			return nil
		}
	case "properties":
		return mapMembers(value, func(_ string, schema jsontext.Value) jsontext.Value {
			return m.schema(asObject(schema), depth)
		})
	case "patternProperties", "dependentSchemas", "$defs", "definitions":
		return mapMembers(value, below)
	case "allOf", "anyOf", "oneOf", "prefixItems", "items", "additionalItems", "unevaluatedItems", "contains",
		"additionalProperties", "unevaluatedProperties", "propertyNames", "not", "if", "then", "else":
		if value.Kind() == '[' {
			return mapElements(value, below)
		}
		return m.schema(value, depth)
	}
	return value
}

// asObject spells a property's schema as an object, which the TypeScript SDK insists on.
func asObject(schema jsontext.Value) jsontext.Value {
	switch schema.Kind() {
	case '{':
		return schema
	case 'f':
		return nothing
	default:
		return anything
	}
}

func (m mender) leadsSomewhere(ref string) bool {
	resolves, known := m.resolves[ref]
	if !known {
		resolves = target(m.root, ref) != nil || m.declares(ref)
		m.resolves[ref] = resolves
	}
	return resolves
}

// declares reports whether a reference that is not a JSON pointer names an anchor or an id in the schema.
func (m mender) declares(ref string) bool {
	id, anchor, _ := strings.Cut(ref, "#")
	compact := m.root.Clone()
	_ = compact.Compact() // The schema has been parsed.
	has := func(keyword, name string) bool {
		return name != "" && bytes.Contains(compact, slices.Concat(wire.Quote(keyword), []byte(":"), wire.Quote(name)))
	}
	return has("$id", id) || has("$id", ref) || (id == "" && has("$anchor", anchor))
}

// target finds what a reference such as #/$defs/Node points to, or returns nil.
func target(root jsontext.Value, ref string) jsontext.Value {
	fragment, local := strings.CutPrefix(ref, "#")
	unescaped, err := url.PathUnescape(fragment)
	pointer := jsontext.Pointer(unescaped)
	if !local || err != nil || !pointer.IsValid() {
		return nil
	}
	for token := range pointer.Tokens() {
		root = child(root, token)
	}
	return root
}

func child(container jsontext.Value, token string) jsontext.Value {
	if container.Kind() != '[' {
		return wire.Member(container, token)
	}
	all := elements(container)
	index, err := strconv.Atoi(token)
	if err != nil || index < 0 || index >= len(all) {
		return nil
	}
	return all[index]
}
