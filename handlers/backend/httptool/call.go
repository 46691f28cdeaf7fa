package httptool

import (
	"context"
	"net/http"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/backend/nacos"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/secret"
)

// instanceConnectTimeout bounds connecting while another instance is left to try. It allows for one lost SYN.
const instanceConnectTimeout = 2 * time.Second

// exchange is one call of a tool: its request, its credentials and its reply.
type exchange struct {
	*httpTool
	call *op.Call
	// credentials has one for each of the tool's authorizers.
	credentials []*backend.Credential
	// connected is nil unless the route has a connection. connectedEchoes hides each token that the call has tried.
	connected       *backend.Connected
	connectedEchoes secret.Scrubber
	req             *fasthttp.Request
	resp            *fasthttp.Response
}

func (t *httpTool) Run(ctx context.Context, call *op.Call) (op.Result, error) {
	e := exchange{httpTool: t, call: call, req: fasthttp.AcquireRequest(), resp: fasthttp.AcquireResponse()}
	defer fasthttp.ReleaseRequest(e.req)
	result, err := e.run(ctx)
	if err != nil { // Otherwise the result holds the response until it is released.
		fasthttp.ReleaseResponse(e.resp)
	}
	return result, err
}

func (e *exchange) run(ctx context.Context) (op.Result, error) {
	if err := e.build(e.req, e.call); err != nil {
		return nil, err
	}
	if err := e.authorize(ctx); err != nil {
		return nil, err
	}
	deliver := e.deliver
	if e.rule.Connection != "" {
		deliver = e.deliverConnected
	}
	if err := deliver(ctx); err != nil {
		return nil, err
	}
	if e.call.Sent != nil {
		e.call.Sent.Status = e.resp.StatusCode()
	}
	if e.resp.StatusCode() == http.StatusUnauthorized {
		for i, authorizer := range e.authorizers {
			authorizer.Refused(ctx, e.call.Caller, e.credentials[i])
		}
	}
	return e.read()
}

// authorize comes after the arguments are placed, so that no caller can replace a credential.
func (e *exchange) authorize(ctx context.Context) error {
	for _, authorizer := range e.authorizers {
		credential, err := authorizer.Authorize(ctx, e.call.Caller)
		if err != nil {
			return err
		}
		e.credentials = append(e.credentials, credential)
		for _, header := range credential.Headers {
			setHeader(e.req, header.Name, header.Value)
		}
	}
	return nil
}

func setHeader(req *fasthttp.Request, name, value string) {
	if backend.Spelling(name) == "Cookie" { // Cookies add up, name by name.
		req.Header.Set("Cookie", value)
	} else {
		backend.SetHeader(&req.Header, name, value)
	}
}

// deliver sends the request where its route leads, and explains a failure to get a reply.
func (e *exchange) deliver(ctx context.Context) error {
	deadline := time.Now().Add(e.timeout)
	if e.address.discovered {
		return e.deliverToService(ctx, deadline)
	}
	if err := e.send(ctx, e.address.origin, deadline, deadline); err != nil {
		return e.failure(ctx, e.address.origin, err)
	}
	return nil
}

func (e *exchange) send(ctx context.Context, to backend.Origin, connectBy, replyBy time.Time) error {
	if e.connected != nil {
		if err := e.connected.Admit(to, e.virtualHost); err != nil {
			return err
		}
	}
	if e.call.Sent != nil {
		*e.call.Sent = e.describe(to)
	}
	target := backend.Target{Origin: to, VirtualHost: e.virtualHost, ConnectBy: connectBy, ReplyBy: replyBy}
	return e.client.Send(ctx, target, e.req, e.resp)
}

// deliverToService moves on to another instance only while no byte of the request has been sent.
func (e *exchange) deliverToService(ctx context.Context, deadline time.Time) error {
	key := serviceKey(e.namespace, &e.rule)
	instances, err := e.directory.Instances(ctx, key, deadline)
	if err != nil {
		return err
	}
	var tried []*nacos.Instance
	for {
		now := time.Now()
		chosen := nacos.Choose(instances, tried, now)
		last := len(tried) == len(instances)-1
		connectBy := deadline
		if !last {
			connectBy = now.Add(min(instanceConnectTimeout, deadline.Sub(now)/2))
		}
		to := backend.Origin{Scheme: e.address.origin.Scheme, Address: chosen.Address}
		err := e.send(ctx, to, connectBy, deadline)
		if err == nil {
			chosen.MarkReachable(now)
			return nil
		}
		failure := e.failure(ctx, to, err)
		if backend.Redirected(err) || !backend.Unsent(err) || ctx.Err() != nil {
			return failure
		}
		chosen.MarkUnreachable()
		tried = append(tried, chosen)
		if last || time.Now().After(deadline) {
			return model.Errorf(model.CodeOf(failure), "httptool.no_instance_reached",
				"no instance of service %s took the call (%d tried): %s", key, len(tried), failure)
		}
	}
}
