package console

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"net/url"

	"github.com/a-h/templ"
	"github.com/gorilla/mux"
	"github.com/gorilla/sessions"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/web"
)

// maxFlash, in characters, keeps the cookie within what browsers store.
const maxFlash = 300

// visit is one request to the console.
type visit struct {
	*Console
	w http.ResponseWriter
	r *http.Request
	// ctx carries page, as web.T and the components need.
	ctx    context.Context
	page   *web.Page
	caller *op.Caller
	// status is what render answers with.
	status         int
	session        *sessions.Session
	sessionChanged bool
}

func (c *Console) newVisit(w http.ResponseWriter, r *http.Request) *visit {
	v := &visit{Console: c, w: w, r: r, caller: &op.Caller{}, status: http.StatusOK}
	// Browsers share cookies between ports, so two Catflaps on one host need two names.
	name := "catflap" + (&url.URL{Host: r.Host}).Port()
	v.session, _ = c.cookies.New(r, name) // A cookie that does not verify gives an empty session.
	v.page = &web.Page{
		SiteURL: c.Site.URL(), Base: c.Site.BasePath(), Path: r.URL.EscapedPath(), Query: r.URL.Query(),
		Language: web.MatchLanguage(v.recall(languageKey), r.Header.Get("Accept-Language")), Theme: v.recall(themeKey),
	}
	v.page.Query.Del(namespaceField) // Links carry the namespace in their path.
	v.ctx = web.WithPage(r.Context(), v.page)
	return v
}

// do runs an operation as the signed-in user, in their namespace.
func do[S, Out any](v *visit, input op.Input[S, Out]) (Out, error) {
	out, err := op.Do(v.ctx, v.Operations, v.caller, input)
	if search, ok := any(out).(interface{ SearchWarning() model.Phrase }); ok {
		v.page.SearchWarning = search.SearchWarning()
	}
	return out, err
}

// asVisitor lets a handler run the operations that check a password or token themselves.
func (v *visit) asVisitor() {
	visitor := account.Visitor()
	visitor.Actor = cmp.Or(v.caller.Actor, visitor.Actor)
	v.caller = visitor
}

// param is a variable of the route's path.
func (v *visit) param(name string) string {
	value, _ := url.PathUnescape(mux.Vars(v.r)[name]) // net/http has refused bad escapes.
	return value
}

// query is a parameter of the URL. The search box's is "q".
func (v *visit) query(name string) string { return v.page.Query.Get(name) }

// fromScript reports whether htmx made the request, and so may want only a part of the page.
func (v *visit) fromScript() bool { return v.r.Header.Get("HX-Request") != "" }

// render answers with a component. Nothing is sent unless all of it renders.
func (v *visit) render(component templ.Component) error {
	if !v.fromScript() {
		v.page.Flash = v.recall(flashKey)
		v.remember(flashKey, "")
	}
	var html bytes.Buffer
	if err := component.Render(v.ctx, &html); err != nil {
		return err
	}
	if err := v.saveSession(); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(v.status)
	_, _ = html.WriteTo(v.w) // A browser that has gone needs no error page.
	return nil
}

// done ends a change: it goes on to a console path, which shows the message once.
func (v *visit) done(path string, message web.Msg, pairs ...any) error {
	v.remember(flashKey, model.Head(web.T(v.ctx, message, pairs...), maxFlash))
	return v.redirect(path)
}

// redirect sends the browser to a console path.
func (v *visit) redirect(path string) error {
	if err := v.saveSession(); err != nil {
		return err
	}
	target := string(web.Href(v.ctx, path))
	if v.fromScript() {
		v.w.Header().Set("HX-Redirect", target)
		return nil
	}
	v.w.Header().Set("Location", target)
	v.w.WriteHeader(http.StatusSeeOther)
	return nil
}

// fail answers with the error page.
func (v *visit) fail(err error) {
	failure := op.Coded(err)
	if model.CodeOf(err) == model.InternalError && v.ctx.Err() == nil {
		v.Log.ErrorContext(v.ctx, "console page failed", "path", v.page.Path, "cause", err)
	}
	title := web.Msg("error.refused")
	v.status = statusOf(failure.Code)
	switch v.status {
	case http.StatusNotFound:
		title = "error.not_found"
	case http.StatusForbidden:
		title = "error.forbidden"
	case http.StatusInternalServerError:
		title = "error.internal"
	}
	if v.fromScript() {
		v.w.Header().Set("HX-Retarget", "#content")
		v.w.Header().Set("HX-Reselect", "#content")
		v.w.Header().Set("HX-Reswap", "outerHTML")
	}
	if v.render(web.ErrorPage(title, failure)) != nil {
		http.Error(v.w, failure.Message, v.status)
	}
}

func statusOf(code model.Code) int {
	switch code {
	case model.InvalidInput, model.ConfirmationRequired:
		return http.StatusUnprocessableEntity
	case model.PermissionDenied, model.ToolDisabled:
		return http.StatusForbidden
	case model.NotFound, model.UnknownTool:
		return http.StatusNotFound
	case model.Conflict:
		return http.StatusConflict
	case model.RateLimited:
		return http.StatusTooManyRequests
	case model.BackendError, model.Timeout:
		return http.StatusBadGateway
	default:
		return http.StatusInternalServerError
	}
}
