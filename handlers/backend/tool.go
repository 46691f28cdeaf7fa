package backend

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/secret"
)

var traceHeaders = []string{"Traceparent", "Tracestate"}

type header struct{ name, value string }

// httpTool is a route rule, compiled. It never changes.
type httpTool struct {
	client    *Client
	info      *op.Info
	namespace string
	rule      model.RouteRule
	address   *address
	timeout   time.Duration
	// headers are the route's own, all secret; forwarded names the caller's that pass.
	headers     []header
	forwarded   []string
	virtualHost string
	// takesApart is false when the arguments go out as they came, as the JSON body.
	takesApart bool
	// sendsObject is set when the body is a JSON object even if no argument goes in it.
	sendsObject bool
	// pathNames maps a {{name}} to the argument that is placed in the path under that name.
	pathNames map[string]string
	// taken holds the names on the wire that belong to placed arguments.
	taken map[model.Placement]bool
	// grant is nil unless the route signs in with OAuth.
	grant *grant
	// echoes are the credentials as a successful reply might quote them.
	echoes secret.Scrubber
}

// HTTPTool makes a tool of an HTTP API. The rule holds its secrets in clear.
func (c *Client) HTTPTool(info *op.Info, namespace string, rule model.RouteRule) (op.Tool, error) {
	a, err := checkRoute(&rule)
	if err != nil {
		return nil, err
	}
	t := &httpTool{
		client: c, info: info, namespace: namespace, rule: rule, address: a,
		timeout: cmp.Or(time.Duration(rule.Timeout), c.options.Timeout),
	}
	t.compileHeaders()
	t.compilePlacements()
	t.echoes = secret.NewScrubber(secret.AtLeast(secret.MinEchoed, t.credentials()))
	if rule.OAuth != nil {
		t.grant = c.grant(rule.OAuth)
	}
	return t, nil
}

func (t *httpTool) compileHeaders() {
	if t.address.user != nil {
		t.headers = append(t.headers, header{"Authorization", basicAuth(t.address.user)})
	}
	for _, name := range slices.Sorted(maps.Keys(t.rule.AdditionHeaders)) {
		h := header{http.CanonicalHeaderKey(name), strings.TrimSpace(t.rule.AdditionHeaders[name])}
		if t.headers = append(t.headers, h); h.name == "Host" {
			t.virtualHost = h.value
		}
	}
	t.forwarded = slices.Clip(traceHeaders)
	for _, name := range t.rule.ForwardHeaders {
		t.forwarded = append(t.forwarded, http.CanonicalHeaderKey(name))
	}
}

func (t *httpTool) compilePlacements() {
	t.sendsObject = t.rule.ConvertType == model.ConvertNone || t.rule.ConvertType == model.ConvertCustom
	t.takesApart = !t.sendsObject || len(t.rule.Arguments) > 0 || strings.Contains(t.rule.URL, "{{")
	if len(t.rule.Arguments) == 0 {
		return
	}
	t.pathNames, t.taken = map[string]string{}, map[model.Placement]bool{}
	t.rule.Arguments = maps.Clone(t.rule.Arguments)
	for argument, placement := range t.rule.Arguments {
		placement.Name = cmp.Or(placement.Name, argument)
		t.rule.Arguments[argument] = placement
		t.taken[model.Placement{In: placement.In, Name: placement.Name}] = true
		if placement.In == model.InPath {
			t.pathNames[placement.Name] = argument
		}
		t.sendsObject = t.sendsObject && placement.In != model.AsBody
	}
}

func (t *httpTool) Info() *op.Info { return t.info }

func (t *httpTool) Run(ctx context.Context, call *op.Call) (op.Result, error) {
	req := fasthttp.AcquireRequest()
	defer fasthttp.ReleaseRequest(req)
	if err := t.build(req, call); err != nil {
		return nil, err
	}
	if t.grant != nil {
		if err := t.grant.authorize(ctx, req); err != nil {
			return nil, err
		}
	}

	resp := fasthttp.AcquireResponse()
	var result op.Result
	err := t.deliver(ctx, call, req, resp)
	if err == nil {
		if call.Sent != nil {
			call.Sent.Status = resp.StatusCode()
		}
		result, err = t.read(resp)
	}
	if err != nil {
		fasthttp.ReleaseResponse(resp)
	}
	return result, err
}
