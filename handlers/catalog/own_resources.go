package catalog

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// Resources is the JSON array for resources/list. Where the client has a connection of its own to an
// upstream, what that lists replaces the stored list, which holds nothing of any caller's.
func (k *LiveKey) Resources(client op.Client) jsontext.Value {
	own := map[*Target][]model.Listed{}
	for _, m := range k.Server.tools.all {
		if m.source == nil || m.filtered || !k.caller.May(m.resources.Info) {
			continue
		}
		resources, ok := m.resources.Upstream.OwnResources(&k.caller, client)
		if ok {
			own[m.resources] = resources
		}
	}
	if len(own) == 0 {
		return k.Offerings().Resources
	}
	array := jsontext.Value("[")
	for _, item := range k.Server.tools.resources {
		_, replaced := own[item.Target]
		if !replaced && k.caller.May(item.Info) {
			array = appendItem(array, item.listing)
		}
	}
	for _, m := range k.Server.tools.all {
		// A URI that a read would take to another upstream is left out.
		elsewhere := func(entry model.Listed) bool { return k.Server.Resource(entry.Key) != m.resources }
		for _, entry := range slices.DeleteFunc(slices.Clone(own[m.resources]), elsewhere) {
			array = appendItem(array, entry.Listing)
		}
	}
	return append(array, ']')
}
