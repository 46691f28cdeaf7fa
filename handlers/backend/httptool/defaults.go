package httptool

import (
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// withDefaults adds a member to the arguments for each default that they leave out.
func withDefaults(arguments jsontext.Value, defaults map[string]jsontext.Value) jsontext.Value {
	if len(defaults) == 0 {
		return arguments
	}
	var fields []field
	missing := maps.Clone(defaults)
	for _, given := range members(gjson.ParseBytes(arguments)) {
		fields = append(fields, field{argument: given, wireName: given.name})
		delete(missing, given.name)
	}
	for _, name := range slices.Sorted(maps.Keys(missing)) {
		fields = append(fields, field{argument: argument{name, gjson.ParseBytes(missing[name])}, wireName: name})
	}
	return appendObject(nil, fields)
}
