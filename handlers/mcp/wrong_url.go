package mcp

import (
	"net/http"
	"strings"
)

// GuideStrays tells an MCP client at a wrong URL what the right ones look like. Other requests go to next.
func (g *Gateway) GuideStrays(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		plain, events := accepted(r.Header)
		opensStream := r.Method == http.MethodGet && events && !plain
		postsJSON := r.Method == http.MethodPost && strings.HasPrefix(r.Header.Get("Content-Type"), "application/json")
		if !opensStream && !postsJSON && !strings.HasPrefix(r.URL.Path+"/", serversPath) {
			next.ServeHTTP(w, r)
		} else if g.trusted(w, r) {
			refusef(w, http.StatusNotFound, "there is no MCP endpoint here; use %s%sSERVER/KEY, or %s",
				g.Site.BasePath(), serversPath, g.oldSSEHint())
		}
	})
}

func (g *Gateway) oldSSEHint() string {
	return g.Site.BasePath() + serversPath + "sse/SERVER/KEY for the old SSE transport"
}
