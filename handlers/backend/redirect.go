package backend

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/valyala/fasthttp"

	"github.com/catflap/catflap/db/model"
)

// redirect is a server's wish that a request be sent to another URL.
type redirect struct {
	from   Origin
	to     *url.URL
	method string
	status int
	// followed counts the request's earlier redirects.
	followed int
}

// becomesGet reports whether following the redirect drops the request's method and body.
func (r redirect) becomesGet() bool {
	return r.method != http.MethodGet && r.method != http.MethodHead &&
		r.status != http.StatusTemporaryRedirect && r.status != http.StatusPermanentRedirect
}

// check keeps a request, and so its credentials, on the host that it was meant for.
func (r redirect) check() error {
	to := originOf(r.to)
	switch {
	case r.followed >= maxRedirects:
		return model.Errorf(model.BackendError, "backend.redirect_loop",
			"the backend redirected more than %d times", maxRedirects)
	case !sameHost(r.from, to):
		return model.Errorf(model.BackendError, "backend.redirect_elsewhere",
			"the backend answered %s, leading to %s; redirects must stay on the same host and port",
			StatusLine(r.status), to)
	case r.becomesGet() && (r.status == http.StatusMovedPermanently || to != r.from):
		// Following with a GET, as browsers do, would report success for a write that never happened.
		return model.Errorf(model.BackendError, "backend.redirect_drops_write",
			"the backend answered %s to a %s, leading to %s; correct the route's URL",
			StatusLine(r.status), r.method, to.String()+r.to.EscapedPath())
	case r.becomesGet() && r.status != http.StatusSeeOther:
		// Only 303 says that the request was dealt with.
		return model.Errorf(model.BackendError, "backend.redirect_unconfirmed",
			"the backend answered %s to a %s, leading to %s; the call may or may not have run",
			StatusLine(r.status), r.method, r.to.EscapedPath())
	}
	return nil
}

// signInStep matches a step of a path at which sites ask people to sign in.
var signInStep = regexp.MustCompile(
	`(?i)/(log[-_]?[io]n|sign[-_]?[io]n|sso|saml|cas|o?auth2?|authorize|authenticate|unauthorized)([/.;]|$)`)

// write is a request other than GET or HEAD, as it was first sent. Sites turn away a caller who is not signed in
// with any of the redirect statuses, so a redirected write counts only if it ends in an API's answer.
type write struct{ method, path string }

// checkTarget refuses a sign-in address before the write's body is sent there. An API may itself live under one.
func (w *write) checkTarget(hop redirect) error {
	for _, step := range signInStep.FindAllStringSubmatch(hop.to.Path, -1) {
		if !strings.Contains(w.path, "/"+step[1]) {
			return model.Errorf(model.BackendError, "backend.redirect_to_sign_in",
				"the backend answered %s to a %s, leading to the sign-in page %s; check the route's credentials",
				StatusLine(hop.status), w.method, hop.to.EscapedPath())
		}
	}
	return nil
}

// checkOutcome judges the reply at which the write's redirects ended.
func (w *write) checkOutcome(req *fasthttp.Request, resp *fasthttp.Response) error {
	path, _, _ := strings.Cut(string(req.Header.RequestURI()), "?")
	succeeded := resp.StatusCode() < http.StatusMultipleChoices
	switch {
	case succeeded && isWebPage(resp):
		return model.Errorf(model.BackendError, "backend.redirect_to_page",
			"the backend redirected a %s to the web page %s, which may be a sign-in page; "+
				"the call may or may not have run", w.method, path)
	case !succeeded && req.Header.IsGet():
		return model.Errorf(model.BackendError, "backend.redirect_result_unread",
			"the backend redirected a %s to %s, which answered %s; the call may have run",
			w.method, path, StatusLine(resp.StatusCode()))
	}
	return nil
}

func isWebPage(resp *fasthttp.Response) bool {
	return strings.Contains(strings.ToLower(string(resp.Header.ContentType())), "html") ||
		strings.HasPrefix(http.DetectContentType(resp.Body()), "text/html")
}
