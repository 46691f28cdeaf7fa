package backend

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// patienceWithInstance bounds connecting while another instance is left to try. It allows for one lost SYN.
const patienceWithInstance = 2 * time.Second

// deadlines are when connecting, and the whole call, must be over.
type deadlines struct{ connect, reply time.Time }

// redirectedError is a failure after the first request was answered, so the call may have run.
type redirectedError struct{ error }

func (e *redirectedError) Unwrap() error { return e.error }

// ServiceOfRoute names the service that a rule calls, unless its URL has a host.
func ServiceOfRoute(namespace string, rule *model.RouteRule) (model.ServiceKey, bool) {
	a, err := parseAddress(rule.URL, rule.Protocol)
	return serviceKey(namespace, rule), err == nil && a.discovered
}

// ServiceOf is ServiceOfRoute for a tool of any kind.
func ServiceOf(tool op.Tool) (model.ServiceKey, bool) {
	if t, ok := tool.(*httpTool); ok && t.address.discovered {
		return serviceKey(t.namespace, &t.rule), true
	}
	return model.ServiceKey{}, false
}

func serviceKey(namespace string, rule *model.RouteRule) model.ServiceKey {
	return model.ServiceKey{Namespace: namespace, Group: cmp.Or(rule.ServiceGroup, defaultServiceGroup), Name: rule.ServiceName}
}

// deliver sends a request where its route leads, and explains a failure to get a reply.
func (t *httpTool) deliver(ctx context.Context, call *op.Call, req *fasthttp.Request, resp *fasthttp.Response) error {
	deadline := time.Now().Add(t.timeout)
	if t.address.discovered {
		return t.deliverToService(ctx, deadline, call, req, resp)
	}
	if err := t.attempt(ctx, t.address.origin, deadlines{deadline, deadline}, call, req, resp); err != nil {
		return t.failure(ctx, t.address.origin, err)
	}
	return nil
}

func (t *httpTool) attempt(ctx context.Context, to origin, by deadlines, call *op.Call, req *fasthttp.Request, resp *fasthttp.Response) error {
	if call.Sent != nil {
		*call.Sent = t.describe(to, req)
	}
	return t.send(ctx, to, by, req, resp)
}

// deliverToService moves on to another instance only while no byte of the request has been sent.
func (t *httpTool) deliverToService(ctx context.Context, deadline time.Time, call *op.Call, req *fasthttp.Request, resp *fasthttp.Response) error {
	key := serviceKey(t.namespace, &t.rule)
	known := t.client.service(key).current.Load()
	if len(known.members) == 0 {
		waiting, cancel := context.WithDeadline(ctx, deadline)
		defer cancel()
		if known = t.client.roster(waiting, key); len(known.members) == 0 {
			return model.Errorf(model.BackendError, "backend.service_no_address", "service %s has no address: %s", key, cmp.Or(known.problem, "its registry lists no healthy instance"))
		}
	}
	target := string(req.Header.RequestURI())
	for tried := []*member(nil); ; {
		now := time.Now()
		chosen := choose(known.members, tried, now)
		to, by, last := origin{t.address.origin.scheme, chosen.address}, deadlines{deadline, deadline}, len(tried) == len(known.members)-1
		if !last {
			by.connect = now.Add(min(patienceWithInstance, deadline.Sub(now)/2))
		}
		err := t.attempt(ctx, to, by, call, req, resp)
		if err == nil {
			if chosen.resting(now) {
				chosen.failedAt.Store(0)
			}
			return nil
		}
		_, unsent := errors.AsType[*connectError](err)
		if _, redirected := errors.AsType[*redirectedError](err); redirected || !unsent || ctx.Err() != nil {
			return t.failure(ctx, to, err)
		}
		chosen.failedAt.Store(time.Now().UnixNano())
		if tried = append(tried, chosen); last || time.Now().After(deadline) {
			failure := op.Coded(t.failure(ctx, to, err))
			return model.Errorf(failure.Code, "backend.no_instance_service_took", "no instance of service %s took the call (%d tried): %s", key, len(tried), failure.Message)
		}
		// A proxy's form of the request names the instance.
		req.Header.SetRequestURI(target)
		req.Header.Del("Proxy-Authorization")
	}
}
