package console

import (
	"slices"
	"strconv"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/connect"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/system"
	"github.com/catflap/catflap/web"
)

func listOwnServers(v *visit) error {
	list, err := do(v, registry.ListOwnServers{})
	if err != nil {
		return err
	}
	own, err := do(v, connect.List{})
	if err != nil {
		return err
	}
	waiting := slices.DeleteFunc(own.Connections, func(c connect.Status) bool { return c.State == model.Connected })
	servers, paging := pageOf(v, list.Servers)
	return v.render(web.OwnServersPage(servers, paging, waiting))
}

func showOwnServer(v *visit) error {
	list, err := do(v, registry.ListOwnServers{})
	if err != nil {
		return err
	}
	at := slices.IndexFunc(list.Servers, func(s registry.OwnServer) bool { return s.UniqueKey == v.param("server") })
	if at < 0 {
		return model.Missing("server", v.param("server"))
	}
	server := list.Servers[at]
	tools, paging := pageOf(v, searched(v, server.Tools, func(tool registry.OwnTool) string { return tool.Name }))
	return v.render(web.OwnServerPage(server, tools, paging))
}

func listOwnCalls(v *visit) error {
	// Nonsense is the newest page.
	before, _ := strconv.ParseUint(v.query("before"), 10, 62)
	page, err := do(v, system.ListOwnCalls{Cursor: model.Cursor{Before: int64(before)}})
	if err != nil {
		return err
	}
	return v.render(web.OwnCallsPage(page))
}
