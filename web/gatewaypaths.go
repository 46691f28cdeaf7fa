package web

import (
	"context"

	"github.com/catflap/catflap/db/model"
)

// ServerPath is one of a server's pages.
func ServerPath(uniqueKey string, page ...string) string {
	return Path(Path("/servers", uniqueKey), page...)
}

// SpecPath is one of a tool spec's pages. A group may be any text, even "..", so it goes in the query.
func SpecPath(page, group, name string, pairs ...string) string {
	return WithQuery(Path("/tool-specs", page), append(pairs, "group", group, "name", name)...)
}

// RoutePath is the editor of a tool's route on a server.
func RoutePath(uniqueKey, group, name string) string {
	return WithQuery(ServerPath(uniqueKey, "route"), "group", group, "name", name)
}

func tryPath(uniqueKey, tool string, draft bool) string {
	path := WithQuery("/playground", "server", uniqueKey, "tool", tool)
	if draft {
		path += "&draft=1"
	}
	return path
}

func mcpURL(ctx context.Context, uniqueKey string) string {
	return Path(PageOf(ctx).SiteURL+"/rnacos/mcp", uniqueKey)
}

// UpstreamPath is the path of one of an upstream's pages.
func UpstreamPath(name, page string) string { return Path("/upstreams", name, page) }

func openAPIPath(uniqueKey string) string { return WithQuery("/import/openapi", "server", uniqueKey) }

// servicePath has the service in its query, because its name may be any text.
func servicePath(page string, key model.ServiceKey) string {
	return WithQuery(Path("/services", page), "group", key.Group, "name", key.Name)
}
