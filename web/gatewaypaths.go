package web

import (
	"context"
	"net/url"
	"strings"
)

// WithQuery appends pairs of name and value to a console path, leaving out the empty values.
func WithQuery(path string, pairs ...string) string {
	query := url.Values{}
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			query.Set(pairs[i], pairs[i+1])
		}
	}
	return strings.TrimSuffix(path+"?"+query.Encode(), "?")
}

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
