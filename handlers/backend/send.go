package backend

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/secret"
	"github.com/catflap/catflap/handlers/tracing"
)

// Target says where Send takes a request, and by when.
type Target struct {
	Origin Origin
	// VirtualHost replaces the origin in the Host header.
	VirtualHost string
	// ConnectBy is when the first connection must be made, and ReplyBy when the whole call must be over.
	ConnectBy, ReplyBy time.Time
}

// UserAgent is how requests name Catflap.
func (c *Client) UserAgent() string { return c.policy.userAgent }

// Send is the way out for HTTP tools, where net/http would take two fifths of a small call. It sends
// a request once, follows the redirects that the policy allows, and reads the reply whole.
func (c *Client) Send(ctx context.Context, target Target, req *fasthttp.Request, resp *fasthttp.Response) error {
	var redirected *write
	for followed := 0; ; followed++ {
		err := c.sendOnce(ctx, target, req, resp)
		if err != nil && followed > 0 {
			return &redirectedError{err}
		}
		if err != nil {
			return err
		}
		if !fasthttp.StatusCodeIsRedirect(resp.StatusCode()) || len(resp.Header.Peek("Location")) == 0 {
			if redirected != nil {
				return redirected.checkOutcome(req, resp)
			}
			return nil
		}
		if followed == 0 && !req.Header.IsGet() && !req.Header.IsHead() {
			path, _, _ := strings.Cut(string(req.Header.RequestURI()), "?")
			redirected = &write{method: string(req.Header.Method()), path: path}
		}
		target.Origin, err = followRedirect(target.Origin, followed, redirected, req, resp)
		if err != nil {
			return err
		}
		target.ConnectBy = target.ReplyBy
	}
}

func (c *Client) sendOnce(ctx context.Context, target Target, req *fasthttp.Request, resp *fasthttp.Response) error {
	p, err := c.pool(target.Origin)
	if err != nil {
		return &connectError{err}
	}
	req.Header.SetHost(cmp.Or(target.VirtualHost, target.Origin.host()))
	if p.relayed() {
		// A proxy takes the whole URL. The request is restored, since it may be sent elsewhere next.
		path := string(req.Header.RequestURI())
		req.Header.SetRequestURI(target.Origin.String() + path)
		defer req.Header.SetRequestURI(path)
		if p.proxy.User != nil {
			req.Header.Set("Proxy-Authorization", BasicAuth(p.proxy.User))
			defer req.Header.Del("Proxy-Authorization")
		}
	}
	if !tracing.On() {
		return p.exchange(ctx, target, req, resp)
	}
	span := tracing.HTTP(ctx, string(req.Header.Method()), target.Origin.Address, func(name, value string) {
		SetHeader(&req.Header, http.CanonicalHeaderKey(name), value) // The caller's own may have been forwarded.
	})
	err = p.exchange(ctx, target, req, resp)
	span.EndHTTP(resp.StatusCode(), err)
	return err
}

// followRedirect turns req into the request that resp asks for, and returns where that goes. began is nil for a read.
func followRedirect(
	from Origin, followed int, began *write, req *fasthttp.Request, resp *fasthttp.Response,
) (Origin, error) {
	next, err := url.Parse(from.String() + string(req.Header.RequestURI()))
	if err == nil {
		next, err = next.Parse(string(resp.Header.Peek("Location")))
	}
	if err != nil {
		return from, model.Errorf(model.BackendError, "backend.redirect_unreadable",
			"the backend answered %s with a Location that is not a URL", StatusLine(resp.StatusCode()))
	}
	method := string(req.Header.Method())
	hop := redirect{from: from, to: next, method: method, status: resp.StatusCode(), followed: followed}
	if began != nil {
		if err := began.checkTarget(hop); err != nil {
			return from, err
		}
	}
	if err := hop.check(); err != nil {
		return from, err
	}
	req.Header.SetRequestURI(secret.EscapeURL(next.RequestURI()))
	if hop.becomesGet() {
		req.Header.SetMethod(http.MethodGet)
		req.Header.Del("Content-Type")
		req.Header.Del("Content-Length")
		req.ResetBody()
	}
	return originOf(next), nil
}
