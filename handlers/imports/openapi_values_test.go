package imports_test

import (
	"encoding/base64"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// inventor makes arguments from a tool's listed schema alone, as a model must.
// Some will break a rule that it does not know, and Catflap refuses those.
type inventor struct {
	*rand.Rand
	root gjson.Result
	// optional is the chance that an optional property is given.
	optional float64
}

var formatted = map[string]string{
	"date-time": "2027-01-02T03:04:05Z", "date": "2027-01-02", "uri": "https://example.com/a", "email": "a@example.com",
	"uuid": "123e4567-e89b-42d3-a456-426614174000", "byte": "aGk=", "ipv4": "192.0.2.1", "ipv6": "2001:db8::1",
}

func pick[T any](r *rand.Rand, list []T) T { return list[r.IntN(len(list))] }

func (v *inventor) value(schema gjson.Result, depth int) any {
	s := schema.Map()
	if reference := s["$ref"]; reference.Exists() {
		return v.value(v.root.Map()["$defs"].Map()[strings.TrimPrefix(reference.Str, "#/$defs/")], depth)
	}
	if values := s["enum"].Array(); len(values) > 0 {
		return pick(v.Rand, values).Value()
	}
	if depth > 20 {
		return nil
	}
	var chosen any
	branches := slices.Concat(s["oneOf"].Array(), s["anyOf"].Array())
	// A branch that only says which properties are required is met by giving them all.
	branches = slices.DeleteFunc(branches, func(branch gjson.Result) bool { return len(branch.Map()) == 1 && branch.Get("required").Exists() })
	if len(branches) > 0 {
		chosen = v.value(pick(v.Rand, branches), depth+1)
		if _, isObject := chosen.(map[string]any); !isObject || !s["properties"].Exists() {
			return chosen
		}
	}
	kind := "string"
	if types := s["type"].Array(); len(types) > 0 {
		kind = pick(v.Rand, slices.Concat(types, types[:1], types[:1])).Str
	} else if s["properties"].Exists() {
		kind = "object"
	}
	switch kind {
	case "object":
		object := v.object(s, depth)
		if branch, ok := chosen.(map[string]any); ok {
			maps.Copy(object, branch)
		}
		return object
	case "array":
		count := max(s["minItems"].Int(), int64(v.IntN(2)+1-depth/5))
		if s["maxItems"].Exists() {
			count = min(count, s["maxItems"].Int())
		}
		list := []any{}
		for range count {
			list = append(list, v.value(s["items"], depth+1))
		}
		return list
	case "integer", "number":
		low, high := 1.0, math.Inf(1)
		if s["maximum"].Exists() {
			low, high = min(low, s["maximum"].Num), s["maximum"].Num
		}
		return min(high, math.Ceil(max(low, s["minimum"].Num, s["exclusiveMinimum"].Num+1))+float64(v.IntN(3)))
	case "boolean":
		return v.IntN(2) == 0
	case "null":
		return nil
	default:
		return v.text(s)
	}
}

func (v *inventor) object(s map[string]gjson.Result, depth int) map[string]any {
	object, properties := map[string]any{}, s["properties"].Map()
	for _, name := range s["required"].Array() {
		object[name.Str] = v.value(properties[name.Str], depth+1)
	}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if _, given := object[name]; !given && depth < 6 && v.Float64() < v.optional {
			object[name] = v.value(properties[name], depth+1)
		}
	}
	if others := s["additionalProperties"]; others.IsObject() && depth < 6 {
		object["other"] = v.value(others, depth+1)
	}
	return object
}

func (v *inventor) text(s map[string]gjson.Result) string {
	if strings.Contains(s["description"].Str, "File content in Base64") {
		return base64.StdEncoding.EncodeToString([]byte{0, 1, 0xfe, 0xff})
	}
	if known := formatted[s["format"].Str]; known != "" {
		return known
	}
	if pattern, err := syntax.Parse(s["pattern"].Str, syntax.Perl); err == nil && s["pattern"].Exists() {
		return v.matching(pattern.Simplify())
	}
	text := []rune(fmt.Sprintf("a&b=%d 猫", v.IntN(100)) + strings.Repeat("x", int(s["minLength"].Int())))
	if s["maxLength"].Exists() {
		text = text[:min(int64(len(text)), s["maxLength"].Int())]
	}
	return string(text)
}

func (v *inventor) matching(pattern *syntax.Regexp) (text string) {
	switch pattern.Op {
	case syntax.OpLiteral:
		return string(pattern.Rune)
	case syntax.OpCharClass:
		for _, r := range "a1A" {
			for i := 0; i < len(pattern.Rune); i += 2 {
				if pattern.Rune[i] <= r && r <= pattern.Rune[i+1] {
					return string(r)
				}
			}
		}
		return string(pattern.Rune[0])
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "a"
	case syntax.OpAlternate:
		return v.matching(pick(v.Rand, pattern.Sub))
	default:
		for _, part := range pattern.Sub {
			text += v.matching(part)
		}
		return text
	}
}
