package backend

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/valyala/fasthttp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/secret"
)

const maxRedirects = 5

// send follows redirects that stay on the host. One time-out covers them all.
func (t *httpTool) send(ctx context.Context, to origin, by deadlines, req *fasthttp.Request, resp *fasthttp.Response) error {
	for redirects := 0; ; redirects++ {
		p, err := t.client.pool(to)
		if err != nil {
			return &connectError{err}
		}
		req.Header.SetHost(cmp.Or(t.virtualHost, to.host()))
		if p.relayed() {
			req.Header.SetRequestURI(to.String() + string(req.Header.RequestURI()))
			if p.proxy.User != nil {
				req.Header.Set("Proxy-Authorization", basicAuth(p.proxy.User))
			}
		}
		if err := p.exchange(ctx, by, req, resp); err != nil && redirects > 0 {
			return &redirectedError{err}
		} else if err != nil {
			return err
		}
		by.connect = by.reply
		if !fasthttp.StatusCodeIsRedirect(resp.StatusCode()) || len(resp.Header.Peek("Location")) == 0 {
			return nil
		}
		if redirects == maxRedirects {
			return model.Errorf(model.BackendError, "backend.backend_redirected_more_than", "the backend redirected more than %d times", maxRedirects)
		}
		if p.relayed() {
			req.Header.SetRequestURI(strings.TrimPrefix(string(req.Header.RequestURI()), to.String()))
			req.Header.Del("Proxy-Authorization")
		}
		if to, err = t.redirect(to, req, resp); err != nil {
			return err
		}
	}
}

// redirect turns req into the request that resp asks for.
func (t *httpTool) redirect(from origin, req *fasthttp.Request, resp *fasthttp.Response) (origin, error) {
	status := resp.StatusCode()
	next, err := url.Parse(from.String() + string(req.Header.RequestURI()))
	if err == nil {
		next, err = next.Parse(string(resp.Header.Peek("Location")))
	}
	if err != nil {
		return from, model.Errorf(model.BackendError, "backend.backend_answered_location_not", "the backend answered %s with a Location that is not a URL", statusLine(status))
	}
	to := originOf(next)
	if !mayRedirect(from, to) {
		return from, model.Errorf(model.BackendError, "backend.backend_answered_leading_redirects", "the backend answered %s, leading to %s; redirects must stay on the same host and port",
			statusLine(status), t.scrub(to.String()))
	}
	req.Header.SetRequestURI(secret.EscapeURL(next.RequestURI()))
	if req.Header.IsGet() || req.Header.IsHead() || status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect {
		return to, nil
	}
	// Following with a GET, as browsers do, would report success for a write that never happened.
	if status == http.StatusMovedPermanently || to != from {
		return from, model.Errorf(model.BackendError, "backend.backend_answered_leading_correct", "the backend answered %s to a %s, leading to %s; correct the route's URL",
			statusLine(status), t.rule.Method, t.scrub(to.String()+next.EscapedPath()))
	}
	req.Header.SetMethod(http.MethodGet)
	req.Header.Del("Content-Type")
	req.Header.Del("Content-Length")
	req.ResetBody()
	return to, nil
}

// mayRedirect allows the same origin, and the step from http to https on the usual ports.
func mayRedirect(from, to origin) bool {
	return from == to || (from.scheme == "http" && to.scheme == "https" && from.host() == to.host())
}
