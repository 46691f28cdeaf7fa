package upstream

import (
	"net/http"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
)

var protocolHeaders = []string{"Accept", "Accept-Encoding", "Content-Type", "Last-Event-Id"}

// CheckForwarded refuses to pass on a header that belongs to MCP, or that the upstream sets itself.
func CheckForwarded(e *model.Endpoint) error {
	for _, name := range e.ForwardHeaders {
		name = http.CanonicalHeaderKey(name)
		taken := strings.HasPrefix(name, "Mcp-") || slices.Contains(protocolHeaders, name)
		for own := range e.Headers {
			taken = taken || strings.EqualFold(own, name)
		}
		if taken {
			return model.Invalid("forwardHeaders", "upstream.header_taken",
				"cannot hold %s, which MCP or the upstream's own headers set", name)
		}
	}
	return nil
}

// forward adds the caller's headers that the upstream is to get. c is nil for a notification.
func (u *Upstream) forward(header http.Header, c *call) http.Header {
	if c == nil {
		return header
	}
	for _, name := range u.config.ForwardHeaders {
		values := c.Header.Values(name)
		if len(values) > 0 {
			spelled := backend.Spelling(name)
			header[spelled] = append(header[spelled], values...)
		}
	}
	return header
}
