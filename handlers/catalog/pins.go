package catalog

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/wire"
)

// pinsOf is what one override's pin sets in a tool, by argument. A name also covers each argument that an HTTP tool
// sends under it, or a caller could still choose the path's owner where the body has one too.
func pinsOf(tool *op.Info, pin jsontext.Value) map[string]op.Pin {
	var placements map[string]model.Placement
	if tool.Route != nil {
		placements = tool.Route.Arguments
	}
	pins := map[string]op.Pin{}
	covered := map[string]bool{}
	for written, value := range wire.Members(pin) {
		for name, placement := range placements {
			if strings.EqualFold(nameInRequest(name, placement), written) {
				pins[name] = op.Pin{Name: name, Value: value, SentAs: placement.Name}
				covered[written] = true
			}
		}
	}
	// An argument's own name says more, so it wins.
	for written, value := range wire.Members(pin) {
		name, declared := tool.Schema.Argument(written)
		if declared || !covered[written] {
			pins[name] = op.Pin{Name: name, Value: value, SentAs: placements[name].Name}
		}
	}
	return pins
}

// nameInRequest is the API's name for an argument. A route keeps none for a path's, which an import calls path_NAME
// if NAME is taken.
func nameInRequest(argument string, placement model.Placement) string {
	if placement.In == model.InPath {
		argument = strings.TrimPrefix(argument, "path_")
	}
	return cmp.Or(placement.Name, argument)
}
