package console

import (
	"github.com/catflap/catflap/handlers/system"
	"github.com/catflap/catflap/web"
)

func listNodes(v *visit) error {
	list, err := do(v, system.ListNodes{})
	if err != nil {
		return err
	}
	return v.render(web.NodesPage(pageOf(v, list.Nodes)))
}
