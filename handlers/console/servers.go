package console

import (
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/web"
)

func init() { register(page("/servers", model.RegistryRead, listServers)) }

func listServers(v *visit) error {
	window := v.window()
	list, err := do(v, registry.ListServers{NameFilter: v.query("q"), Limit: window.Limit, Offset: window.Offset})
	if err != nil {
		return err
	}
	return v.render(web.ServersPage(list.Servers, v.paging(list.Total)))
}
