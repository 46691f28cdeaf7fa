package console

import (
	"net/http"
	"slices"

	"github.com/catflap/catflap/db/model"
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

// upload is a form whose handler reads the multipart body itself.
func upload(path string, scope model.Scope, handle func(*visit) error) Route {
	route := form(path, scope, handle)
	route.OwnUpload = true
	return route
}

// action is a route that only takes a post.
func action(path string, scope model.Scope, handle func(*visit) error) Route {
	return newRoute(path, scope, handle, http.MethodPost)
}

func allows(scope model.Scope, user *model.User) bool {
	return scope == Anyone || scope == SignedIn || user.Role.Scopes().Allow(scope)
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
