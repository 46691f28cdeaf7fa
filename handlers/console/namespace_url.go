package console

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/web"
)

// namespaceField, in a query or form, outranks the path's namespace. The menu and the links of 0.1.0 use it.
const namespaceField = "_ns"

type pathNamespaceKey struct{}

// withoutNamespace moves the "/@NAME" that starts a path into the context, so that no route has to spell it.
func withoutNamespace(r *http.Request) *http.Request {
	name, rest := web.CutNamespace(r.URL.EscapedPath())
	if name == "" {
		return r
	}
	r = r.Clone(context.WithValue(r.Context(), pathNamespaceKey{}, name))
	r.URL.RawPath = rest
	r.URL.Path, _ = url.PathUnescape(rest) // net/http has refused bad escapes.
	return r
}

// pathNamespace is the namespace that the request's path began with, or "".
func (v *visit) pathNamespace() string {
	name, _ := v.r.Context().Value(pathNamespaceKey{}).(string)
	return name
}

// enterNamespace reports whether the namespace exists.
func (v *visit) enterNamespace(name string) bool {
	exists := slices.Contains(v.page.Namespaces, name)
	if exists {
		v.page.Namespace = name
		v.caller.Namespace = name
	}
	return exists
}

// chooseNamespace enters the namespace that the request names, and keeps it for URLs that name none.
func (v *visit) chooseNamespace() error {
	name := cmp.Or(v.r.Form.Get(namespaceField), v.pathNamespace())
	if name == "" || !web.May(v.ctx, model.RegistryRead) {
		return nil
	}
	if !v.enterNamespace(model.CanonicalNamespace(name)) {
		return v.enterDeletedNamespace(name)
	}
	if !v.fromScript() { // A page that polls in another tab is not a choice.
		v.remember(namespaceKey, v.page.Namespace)
	}
	return nil
}

// enterDeletedNamespace lets an administrator read the audit trail that a namespace left, and nothing else.
func (v *visit) enterDeletedNamespace(name string) error {
	if v.page.Path == "/audit" || v.page.Path == "/audit/export" {
		list, err := do(v, registry.ListNamespaces{WithDeleted: true})
		if err != nil {
			return err
		}
		if slices.Contains(list.Deleted, name) {
			v.page.Namespace = name
			v.caller.Namespace = name
			return nil
		}
	}
	return model.Missing("namespace", name)
}

// addressLacksNamespace reports whether a browser is opening a page at a URL that would not be safe to copy.
// Personal pages are left alone: they show no namespace, and other sites send people back to their exact paths.
func (v *visit) addressLacksNamespace(route Route) bool {
	personal := route.Scope == Anyone || route.Scope == SignedIn || route.Scope == model.Self
	opening := v.r.Method == http.MethodGet && strings.Contains(v.r.Header.Get("Accept"), "text/html")
	return opening && !personal && (v.pathNamespace() == "" || v.r.Form.Has(namespaceField))
}
