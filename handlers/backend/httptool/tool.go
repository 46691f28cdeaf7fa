// Package httptool makes a tool of an HTTP API: a call's arguments become a request, and the reply its result.
package httptool

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/backend/nacos"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/secret"
)

var traceHeaders = []string{"Traceparent", "Tracestate"}

// httpTool is a route rule, compiled. It never changes.
type httpTool struct {
	client    *backend.Client
	directory *nacos.Directory
	info      *op.Info
	namespace string
	rule      model.RouteRule
	address   *address
	timeout   time.Duration
	// headers are the route's own, and all secret. forwarded names the caller's headers that are passed on.
	headers     []backend.Header
	forwarded   []string
	virtualHost string
	// splitsArguments is false when the arguments go out as they came, as the JSON body.
	splitsArguments bool
	// sendsObject is set when the body is a JSON object even if no argument goes in it.
	sendsObject bool
	// pathNames maps a {{name}} to the argument that is placed in the path under that name.
	pathNames map[string]string
	// taken holds the names on the wire that belong to placed arguments.
	taken map[model.Placement]bool
	// authorizers add their headers in order, so that the last one wins.
	authorizers []backend.Authorizer
	// echoes are the secrets as a reply might quote them.
	echoes secret.Scrubber
}

// New compiles a rule, which holds its secrets in clear. The directory is for a rule that names a service.
func New(
	client *backend.Client, directory *nacos.Directory, info *op.Info, namespace string, rule model.RouteRule,
) (op.Tool, error) {
	a, err := checkRoute(&rule)
	if err != nil {
		return nil, err
	}
	secured, err := client.WithTLS(rule.TLS)
	if err != nil {
		return nil, err
	}
	t := &httpTool{
		client: secured, directory: directory, info: info, namespace: namespace, rule: rule, address: a,
		timeout: cmp.Or(time.Duration(rule.Timeout), client.Timeout()),
	}
	t.compileHeaders()
	t.compilePlacements()
	t.echoes = secret.ForRoute(&rule)
	if len(t.headers) > 0 {
		t.authorizers = append(t.authorizers, backend.StaticHeaders(t.headers...))
	}
	if rule.OAuth != nil {
		t.authorizers = append(t.authorizers, client.ClientCredentials(rule.OAuth))
	}
	return t, nil
}

func (t *httpTool) compileHeaders() {
	if t.address.user != nil {
		t.headers = append(t.headers, backend.Header{Name: "Authorization", Value: backend.BasicAuth(t.address.user)})
	}
	for _, header := range backend.SortedHeaders(t.rule.AdditionHeaders) {
		t.headers = append(t.headers, header)
		if header.Name == "Host" {
			t.virtualHost = header.Value
		}
	}
	t.forwarded = slices.Clip(traceHeaders)
	for _, name := range t.rule.ForwardHeaders {
		t.forwarded = append(t.forwarded, backend.Spelling(name))
	}
}

func (t *httpTool) compilePlacements() {
	t.sendsObject = t.rule.ConvertType == model.ConvertNone || t.rule.ConvertType == model.ConvertCustom
	t.splitsArguments = !t.sendsObject || len(t.rule.Arguments) > 0 || strings.Contains(t.rule.URL, "{{")
	if len(t.rule.Arguments) == 0 {
		return
	}
	t.pathNames = map[string]string{}
	t.taken = map[model.Placement]bool{}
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
