package console

import (
	"net/http"
	"slices"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/web"
)

// Two stand-ins for a scope, for routes that need less than any.
const (
	Anyone   model.Scope = "anyone"
	SignedIn model.Scope = "signed-in"
)

// The limits on a request's body. A form is larger than the text in it, which is percent-encoded.
const (
	maxAnonymousForm = 64 << 10
	maxForm          = 32 << 20
	maxUpload        = 64 << 20
)

// Route is one row of the console's route table.
type Route struct {
	Methods []string
	// Path is a gorilla/mux template.
	Path    string
	Scope   model.Scope
	MaxBody int64
	// OwnUpload leaves a multipart body for the handler to read.
	OwnUpload bool
	handle    func(*visit) error
}

var routes []Route

// register adds an area's routes; each area's file calls it from init. The first match wins, so
// /things/new goes before /things/{id}.
func register(area ...Route) { routes = append(routes, area...) }

// Routes lists every route of the console.
func Routes() []Route { return slices.Clone(routes) }

func newRoute(path string, scope model.Scope, handle func(*visit) error, methods ...string) Route {
	route := Route{Methods: methods, Path: path, Scope: scope, MaxBody: maxForm, handle: handle}
	if scope == Anyone {
		route.MaxBody = maxAnonymousForm
	}
	return route
}

// page is a route that only shows.
func page(path string, scope model.Scope, handle func(*visit) error) Route {
	return newRoute(path, scope, handle, http.MethodGet, http.MethodHead)
}

// form is a route that shows a form and takes it back.
func form(path string, scope model.Scope, handle func(*visit) error) Route {
	return newRoute(path, scope, handle, http.MethodGet, http.MethodHead, http.MethodPost)
}

// action is a route that only takes a post.
func action(path string, scope model.Scope, handle func(*visit) error) Route {
	return newRoute(path, scope, handle, http.MethodPost)
}

func admits(scope model.Scope, user *model.User) bool {
	return scope == Anyone || scope == SignedIn || user.Role.Scopes().Allow(scope)
}

// sidebar is in the order shown. A link appears when its path has a route that admits the user,
// and the first to appear is the home page.
var sidebar = []web.NavGroup{
	{Items: []web.NavItem{{Label: "nav.overview", Icon: "grid", Path: "/overview"}}},
	{Label: "nav.gateway", Items: []web.NavItem{
		{Label: "nav.servers", Icon: "server", Path: "/servers"},
		{Label: "nav.tool_specs", Icon: "braces", Path: "/tool-specs"},
		{Label: "nav.upstreams", Icon: "plug", Path: "/upstreams"},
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
		{Label: "nav.namespaces", Icon: "layers", Path: "/namespaces"},
		{Label: "nav.nodes", Icon: "nodes", Path: "/nodes"},
	}},
}

func sidebarFor(user *model.User) (groups []web.NavGroup) {
	for _, group := range sidebar {
		group.Items = slices.DeleteFunc(slices.Clone(group.Items), func(item web.NavItem) bool {
			return !slices.ContainsFunc(routes, func(route Route) bool {
				return route.Path == item.Path && route.Methods[0] == http.MethodGet && admits(route.Scope, user)
			})
		})
		if len(group.Items) > 0 {
			groups = append(groups, group)
		}
	}
	return groups
}

// onRecord gives a handler what get reads from the path or query.
func onRecord[T any](get func(*visit) (T, error), handle func(*visit, T) error) func(*visit) error {
	return func(v *visit) error {
		record, err := get(v)
		if err != nil {
			return err
		}
		return handle(v, record)
	}
}
