package httptool

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// withDefaults adds a member to the arguments for each default that they leave out.
func withDefaults(arguments, defaults jsontext.Value) jsontext.Value {
	if len(defaults) == 0 {
		return arguments
	}
	var fields []field
	given := map[string]bool{}
	for _, a := range slices.Concat(members(gjson.ParseBytes(arguments)), members(gjson.ParseBytes(defaults))) {
		if !given[a.name] {
			fields = append(fields, field{argument: a, wireName: a.name})
		}
		given[a.name] = true
	}
	return appendObject(nil, fields)
}
