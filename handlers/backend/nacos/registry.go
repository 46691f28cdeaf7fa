package nacos

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
)

const (
	defaultRefresh = 5 * time.Second
	minRefresh     = 100 * time.Millisecond
	requestTimeout = 5 * time.Second
	// signInPause keeps a wrong password under r-nacos's limit on sign-ins, which locks the user out.
	signInPause = 30 * time.Second
)

// Access is a registry with its password in clear, or with the reason why that cannot be had.
type Access struct {
	model.Nacos
	Unreadable error
}

// Check tidies a registry's settings, and refuses those that could not work.
func Check(n *model.Nacos) error {
	n.URL = strings.TrimRight(strings.TrimSpace(n.URL), "/")
	n.NamespaceID = strings.TrimSpace(n.NamespaceID)
	n.Username = strings.TrimSpace(n.Username)
	parsed, err := url.Parse(n.URL)
	switch {
	case err != nil || !backend.IsHTTP(parsed.Scheme) || parsed.Hostname() == "" || strings.ContainsAny(n.URL, "?#,"):
		return model.Invalid("url", "nacos.url", "should be one address, such as http://nacos.internal:8848")
	case parsed.User != nil:
		return model.Invalid("url", "nacos.url_user",
			"must not hold a user name or password; they have fields of their own")
	case n.Username == "" && n.Password != "":
		return model.Invalid("username", "nacos.no_user", "is required with a password")
	case n.Username != "" && n.Password == "":
		return model.Invalid("password", "nacos.no_password", "is required with a user name")
	case n.Refresh != 0 && time.Duration(n.Refresh) < minRefresh:
		return model.Invalid("refresh", "nacos.at_least", "should be at least %s", minRefresh)
	}
	return nil
}

// registry is a client of one registry's open API.
type registry struct {
	Access
	http *http.Client
	base string
	// Nacos 3.2 has only the v3 API, and r-nacos lists only through v1. Each path remembers which answered.
	listsOnV3, signsInOnV3 atomic.Bool

	mu      sync.Mutex
	session *session
}

func newRegistry(client *backend.Client, access Access) *registry {
	r := &registry{Access: access, http: client.HTTP(), base: access.URL}
	parsed, err := url.Parse(r.base)
	if err == nil && parsed.Path == "" {
		r.base += "/nacos"
	}
	return r
}

// Probe signs in and asks for a service, to see whether the settings work.
func (d *Directory) Probe(ctx context.Context, access Access) error {
	key := model.ServiceKey{Group: DefaultGroup, Name: "catflap-probe"}
	_, err := newRegistry(d.client, access).instances(ctx, key)
	if err != nil {
		return model.NewError(model.BackendError, "", model.PhraseOf(err))
	}
	return nil
}

// listedInstance has its optional fields as pointers: r-nacos may send null.
type listedInstance struct {
	IP      string   `json:"ip"`
	Port    int      `json:"port"`
	Weight  *float64 `json:"weight"`
	Healthy *bool    `json:"healthy"`
	Enabled *bool    `json:"enabled"`
}

// instances lists those that should get calls.
func (r *registry) instances(ctx context.Context, key model.ServiceKey) ([]model.Instance, error) {
	if r.Unreadable != nil {
		return nil, model.Problemf("nacos.password_unreadable",
			"the registry's password cannot be used: %w", r.Unreadable)
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	listed, err := r.list(ctx, key)
	if isDenial(err) && r.Username != "" {
		listed, err = r.list(ctx, key) // The registry may have forgotten the token; this signs in again.
	}
	if isDenial(err) {
		return nil, model.Problemf("nacos.denied",
			"%w; it needs a user name and password that may read this namespace", err)
	}
	var usable []model.Instance
	for _, i := range listed {
		// The v3 API ignores healthyOnly. A weight of 0 is how an instance is drained.
		weight := *cmp.Or(i.Weight, new(1.0))
		serving := weight > 0 && *cmp.Or(i.Healthy, new(true)) && *cmp.Or(i.Enabled, new(true))
		address, valid := hostPort(net.JoinHostPort(strings.Trim(i.IP, "[]"), strconv.Itoa(i.Port)))
		if serving && valid {
			usable = append(usable, model.Instance{Address: address, Weight: weight})
		}
	}
	return usable, err
}

func (r *registry) list(ctx context.Context, key model.ServiceKey) ([]listedInstance, error) {
	session, err := r.signIn(ctx)
	if err != nil {
		return nil, err
	}
	query := url.Values{
		"serviceName": {key.Name}, "groupName": {key.Group}, "healthyOnly": {"true"},
		"namespaceId": {cmp.Or(r.NamespaceID, r.Namespace, "public")},
	}
	if session.token != "" {
		// Only here do both read it: in Authorization, Nacos wants "Bearer" before the token and r-nacos refuses that.
		query.Set("accessToken", session.token)
	}
	var reply struct {
		Hosts []listedInstance `json:"hosts"`
		Data  []listedInstance `json:"data"`
	}
	err = tryVersions(&r.listsOnV3, "/v1/ns/instance/list", "/v3/client/ns/instance/list", func(path string) error {
		return r.ask(ctx, http.MethodGet, path+"?"+query.Encode(), "", &reply)
	})
	switch {
	case isDenial(err):
		r.forget(session)
		return nil, err
	case err != nil:
		return nil, err
	case reply.Hosts == nil && reply.Data == nil:
		return nil, errNotNacos
	}
	session.accepted.Store(true)
	return append(reply.Hosts, reply.Data...), nil
}

// tryVersions calls the path that worked last, and the other when the registry does not have it.
func tryVersions(onV3 *atomic.Bool, v1, v3 string, call func(path string) error) error {
	wasV3 := onV3.Load()
	first, second := v1, v3
	if wasV3 {
		first, second = v3, v1
	}
	err := call(first)
	status, _ := errors.AsType[statusError](err)
	if status == http.StatusNotFound || status == http.StatusGone || status == http.StatusNotImplemented {
		err = call(second)
		if err == nil {
			onV3.Store(!wasV3)
		}
	}
	return err
}

// statusError is a reply other than 200. Its body is never quoted: it may echo the password.
type statusError int

func (s statusError) Error() string { return s.Translatable().Text }

func (s statusError) Translatable() model.Phrase {
	return model.Phrasef("nacos.answered", "the registry answered %s", backend.StatusLine(int(s)))
}

func isDenial(err error) bool {
	status, _ := errors.AsType[statusError](err)
	return status == http.StatusUnauthorized || status == http.StatusForbidden
}

var errNotNacos = model.Problemf("nacos.foreign",
	"the reply is not that of a Nacos open API; check that the URL is not its console's")

func (r *registry) ask(ctx context.Context, method, path, form string, reply any) error {
	request, err := http.NewRequestWithContext(ctx, method, r.base+path, strings.NewReader(form))
	if err != nil {
		return err
	}
	if form != "" {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	response, err := r.http.Do(request)
	var body []byte
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(io.LimitReader(response.Body, backend.MaxReply))
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return model.Problemf("nacos.late", "the registry did not answer within %s", requestTimeout)
	case err != nil:
		return model.Problemf("nacos.unreachable", "the registry could not be reached: %s", backend.Reason(err))
	case response.StatusCode != http.StatusOK:
		return statusError(response.StatusCode)
	case json.Unmarshal(body, reply) != nil:
		return errNotNacos
	}
	return nil
}
