package web

import (
	"context"
	"net/url"
	"strings"

	"github.com/a-h/templ"

	"github.com/catflap/catflap/db/model"
)

// namespaceMark starts the segment that names a namespace. A query would not do: a GET form replaces it.
const namespaceMark = "/@"

// InNamespace puts a namespace before a console path.
func InNamespace(namespace, path string) string {
	return namespaceMark + url.PathEscape(NamespaceName(namespace)) + path
}

// CutNamespace undoes InNamespace. The name is empty for a path that has none.
func CutNamespace(path string) (name, rest string) {
	marked, ok := strings.CutPrefix(path, namespaceMark)
	if !ok {
		return "", path
	}
	segment, rest, _ := strings.Cut(marked, "/")
	name, err := url.PathUnescape(segment)
	if err != nil || name == "" {
		return "", path
	}
	return name, "/" + rest
}

// Href turns a console path into a link, which stays in the page's namespace unless the path names another.
func Href(ctx context.Context, path string) templ.SafeURL {
	page := PageOf(ctx)
	if May(ctx, model.RegistryRead) && !strings.HasPrefix(path, namespaceMark) {
		path = InNamespace(page.Namespace, path)
	}
	return templ.URL(page.Base + path)
}
