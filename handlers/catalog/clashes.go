package catalog

import (
	"slices"

	"github.com/catflap/catflap/db/model"
)

// clash is an entry of an upstream that a server leaves out, because something else has its name.
type clash struct {
	kind model.Phrase
	name string
	// loser and holder name upstreams. holder is empty for one of the server's own tools.
	loser, holder string
}

func (c clash) phrase() model.Phrase {
	if c.holder == "" {
		return model.Phrasef("catalog.clash_with_own_tool",
			"the %s %s of upstream %s has the same name as in one of the server's own tools", c.kind, c.name, c.loser)
	}
	return model.Phrasef("catalog.clash_with_upstream",
		"the %s %s of upstream %s has the same name as in upstream %s", c.kind, c.name, c.loser, c.holder)
}

// dropClashes keeps, for each name, the entry that has had it longest, and adds the others to clashes.
// The names in own, those of the server's own tools, always win.
func dropClashes(kind model.Phrase, list []offered, own map[string]bool, clashes *[]clash) []offered {
	holders := map[string]offered{}
	for _, o := range list {
		if holder, held := holders[o.servedName()]; !held || o.Since < holder.Since {
			holders[o.servedName()] = o
		}
	}
	return slices.DeleteFunc(list, func(o offered) bool {
		lost := clash{kind: kind, name: o.servedName(), loser: o.binding.Upstream}
		if !own[o.servedName()] {
			if holders[o.servedName()] == o {
				return false
			}
			lost.holder = holders[o.servedName()].binding.Upstream
		}
		*clashes = append(*clashes, lost)
		return true
	})
}

// CheckClashes refuses a tool list in which two tools or two prompts have the same name.
func (c *Catalog) CheckClashes(bindings []model.Binding) error {
	clashes := c.federate(bindings).clashes
	switch len(clashes) {
	case 0:
		return nil
	case 1:
		return model.Invalid("tools", "catalog.name_clashes",
			"%s; give the upstream a prefix, or exclude the name", clashes[0].phrase())
	default:
		return model.Invalid("tools", "catalog.names_clash",
			"%s, and %d more names clash; give the upstream a prefix, or exclude the name",
			clashes[0].phrase(), len(clashes)-1)
	}
}

// ClashesOf describes the clashes of a tool list in which an upstream loses a name or holds it.
func (c *Catalog) ClashesOf(upstream string, bindings []model.Binding) []model.Phrase {
	var phrases []model.Phrase
	f := c.federate(bindings)
	for _, clash := range slices.Concat(f.clashes, f.uriClashes) {
		if clash.loser == upstream || clash.holder == upstream {
			phrases = append(phrases, clash.phrase())
		}
	}
	return phrases
}
