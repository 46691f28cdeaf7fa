package connect

import (
	"cmp"
	"net/url"
)

// PagePath is the console's page for a step, "connect" or "disconnect". user is empty for whoever opens it.
func PagePath(namespace, name, step, user string) string {
	path := "/me/connections/" + url.PathEscape(cmp.Or(namespace, "public")) + "/" + url.PathEscape(name) + "/" + step
	if user == "" {
		return path
	}
	return path + "?" + url.Values{"user": {user}}.Encode()
}
