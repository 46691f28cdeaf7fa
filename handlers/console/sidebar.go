package console

import (
	"net/http"
	"slices"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/web"
)

// sidebar is in the order shown. A link appears when its path has a route that allows the user,
// and the first to appear is the home page.
var sidebar = []web.NavGroup{
	{Items: []web.NavItem{
		{Label: "nav.overview", Icon: "grid", Path: "/overview"},
		{Label: "nav.me", Icon: "key", Path: "/me"},
	}},
	{Label: "nav.gateway", Items: []web.NavItem{
		{Label: "nav.servers", Icon: "server", Path: "/servers"},
		{Label: "nav.tool_specs", Icon: "braces", Path: "/tool-specs"},
		{Label: "nav.upstreams", Icon: "plug", Path: "/upstreams"},
		{Label: "nav.connections", Icon: "key", Path: "/connections"},
		{Label: "nav.services", Icon: "globe", Path: "/services"},
		{Label: "nav.playground", Icon: "play", Path: "/playground"},
	}},
	{Label: "nav.agent", Items: []web.NavItem{
		{Label: "nav.chats", Icon: "chat", Path: "/chats"},
		{Label: "nav.characters", Icon: "cat", Path: "/characters"},
		{Label: "nav.world_books", Icon: "book", Path: "/world-books"},
		{Label: "nav.memories", Icon: "spark", Path: "/memories"},
		{Label: "nav.knowledge", Icon: "document", Path: "/knowledge"},
		{Label: "nav.models", Icon: "chip", Path: "/models"},
		{Label: "nav.search", Icon: "search", Path: "/search"},
		{Label: "nav.usage", Icon: "chart", Path: "/usage"},
	}},
	{Label: "nav.activity", Items: []web.NavItem{
		{Label: "nav.calls", Icon: "pulse", Path: "/calls"},
		{Label: "nav.audit", Icon: "shield", Path: "/audit"},
	}},
	{Label: "nav.system", Items: []web.NavItem{
		{Label: "nav.import", Icon: "upload", Path: "/import"},
		{Label: "nav.backups", Icon: "archive", Path: "/backups"},
		{Label: "nav.users", Icon: "users", Path: "/users"},
		{Label: "nav.sso", Icon: "key", Path: "/sso"},
		{Label: "nav.namespaces", Icon: "layers", Path: "/namespaces"},
		{Label: "nav.nodes", Icon: "nodes", Path: "/nodes"},
	}},
}

func sidebarFor(user *model.User) (groups []web.NavGroup) {
	for _, group := range sidebar {
		group.Items = slices.DeleteFunc(slices.Clone(group.Items), func(item web.NavItem) bool {
			return !slices.ContainsFunc(routes, func(route Route) bool {
				return route.Path == item.Path && route.Methods[0] == http.MethodGet && allows(route.Scope, user)
			})
		})
		if len(group.Items) > 0 {
			groups = append(groups, group)
		}
	}
	return groups
}
