package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
)

const (
	defaultRefresh = 5 * time.Second
	minRefresh     = 100 * time.Millisecond
	nacosTimeout   = 5 * time.Second
	// signInPause keeps a wrong password under r-nacos's limit on sign-ins, which locks the user out.
	signInPause = 30 * time.Second
)

// NacosAccess is a registry with its password in clear, or with the reason why that cannot be had.
type NacosAccess struct {
	model.Nacos
	Unreadable error
}

// CheckNacos tidies a registry's settings, and refuses those that could not work.
func CheckNacos(n *model.Nacos) error {
	n.URL = strings.TrimRight(strings.TrimSpace(n.URL), "/")
	n.NamespaceID, n.Username = strings.TrimSpace(n.NamespaceID), strings.TrimSpace(n.Username)
	parsed, err := url.Parse(n.URL)
	switch {
	case err != nil || !isHTTP(parsed.Scheme) || parsed.Hostname() == "" || strings.ContainsAny(n.URL, "?#,"):
		return model.Invalid("url", "backend.nacos_url", "should be one address, such as http://nacos.internal:8848")
	case parsed.User != nil:
		return model.Invalid("url", "backend.nacos_url_user", "must not hold a user name or password; they have fields of their own")
	case n.Username == "" && n.Password != "":
		return model.Invalid("username", "backend.nacos_no_user", "is required with a password")
	case n.Username != "" && n.Password == "":
		return model.Invalid("password", "backend.nacos_no_password", "is required with a user name")
	case n.Refresh != 0 && time.Duration(n.Refresh) < minRefresh:
		return model.Invalid("refresh", "backend.at_least", "should be at least %s", minRefresh)
	}
	return nil
}

// nacos is a client of one registry's open API.
type nacos struct {
	NacosAccess
	http *http.Client
	base string
	// Nacos 3.2 has only the v3 API, and r-nacos lists only through v1. Each path remembers which answered.
	listsOnV3, signsInOnV3 atomic.Bool

	mu      sync.Mutex
	session *nacosSession
}

// nacosSession is the outcome of a sign-in.
type nacosSession struct {
	token        string
	refusal      error
	began, until time.Time
	// accepted is set once the token has worked: a refusal then means that the registry has forgotten it.
	accepted atomic.Bool
}

func (c *Client) newNacos(access NacosAccess) *nacos {
	n := &nacos{NacosAccess: access, http: c.HTTP(), base: access.URL}
	if parsed, err := url.Parse(n.base); err == nil && parsed.Path == "" {
		n.base += "/nacos"
	}
	return n
}

// ProbeNacos signs in and asks for a service, to see whether the settings work.
func (c *Client) ProbeNacos(ctx context.Context, access NacosAccess) error {
	_, err := c.newNacos(access).instances(ctx, model.ServiceKey{Group: defaultServiceGroup, Name: "catflap-probe"})
	if err != nil {
		return model.Errorf(model.BackendError, "backend.quoted_too", "%v", err)
	}
	return nil
}

// nacosInstance has its optional fields as pointers: r-nacos may send null.
type nacosInstance struct {
	IP      string   `json:"ip"`
	Port    int      `json:"port"`
	Weight  *float64 `json:"weight"`
	Healthy *bool    `json:"healthy"`
	Enabled *bool    `json:"enabled"`
}

// instances lists those that should get calls.
func (n *nacos) instances(ctx context.Context, key model.ServiceKey) ([]model.Instance, error) {
	if n.Unreadable != nil {
		return nil, fmt.Errorf("the registry's password cannot be used: %w", n.Unreadable)
	}
	ctx, cancel := context.WithTimeout(ctx, nacosTimeout)
	defer cancel()
	listed, err := n.list(ctx, key)
	if isDenial(err) && n.Username != "" {
		listed, err = n.list(ctx, key) // The first attempt has dropped a forgotten token.
	}
	if isDenial(err) {
		return nil, fmt.Errorf("%w; it needs a user name and password that may read this namespace", err)
	}
	var usable []model.Instance
	for _, i := range listed {
		// The v3 API ignores healthyOnly. A weight of 0 is how an instance is drained.
		if weight := *cmp.Or(i.Weight, new(1.0)); weight > 0 && *cmp.Or(i.Healthy, new(true)) && *cmp.Or(i.Enabled, new(true)) {
			if address, ok := hostPort(net.JoinHostPort(strings.Trim(i.IP, "[]"), strconv.Itoa(i.Port))); ok {
				usable = append(usable, model.Instance{Address: address, Weight: weight})
			}
		}
	}
	return usable, err
}

func (n *nacos) list(ctx context.Context, key model.ServiceKey) ([]nacosInstance, error) {
	session, err := n.signIn(ctx)
	if err != nil {
		return nil, err
	}
	query := "?" + url.Values{
		"serviceName": {key.Name}, "groupName": {key.Group}, "healthyOnly": {"true"},
		"namespaceId": {cmp.Or(n.NamespaceID, n.Namespace, "public")},
	}.Encode()
	var reply struct {
		Hosts []nacosInstance `json:"hosts"`
		Data  []nacosInstance `json:"data"`
	}
	err = onEither(&n.listsOnV3, "/v1/ns/instance/list", "/v3/client/ns/instance/list", func(path string) error {
		return n.ask(ctx, http.MethodGet, path+query, session.token, "", &reply)
	})
	switch {
	case isDenial(err):
		n.forget(session)
		return nil, err
	case err != nil:
		return nil, err
	case reply.Hosts == nil && reply.Data == nil:
		return nil, errNotNacos
	}
	session.accepted.Store(true)
	return append(reply.Hosts, reply.Data...), nil
}

// signIn returns the current session, and starts one when there is none.
func (n *nacos) signIn(ctx context.Context) (*nacosSession, error) {
	if n.Username == "" {
		return new(nacosSession), nil
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	now := time.Now()
	if n.session != nil && now.Before(n.session.until) {
		return n.session, n.session.refusal
	}
	var reply struct {
		Token   string `json:"accessToken"`
		Seconds int32  `json:"tokenTtl"`
	}
	form := url.Values{"username": {n.Username}, "password": {n.Password}}.Encode()
	err := onEither(&n.signsInOnV3, "/v1/auth/login", "/v3/auth/user/login", func(path string) error {
		return n.ask(ctx, http.MethodPost, path, "", form, &reply)
	})
	switch {
	case isDenial(err):
		n.session = &nacosSession{refusal: model.Problemf("backend.nacos_sign_in", "the registry refused the user name or password"), until: now.Add(signInPause)}
	case err != nil:
		return nil, err
	case reply.Token == "":
		return nil, errors.New("the registry's sign-in gave no token; if it needs none, leave the user name empty")
	default:
		lifetime := max(time.Duration(reply.Seconds)*time.Second/10*9, signInPause)
		n.session = &nacosSession{token: reply.Token, began: now, until: now.Add(lifetime)}
	}
	return n.session, n.session.refusal
}

func (n *nacos) forget(session *nacosSession) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.session == session && (session.accepted.Load() || time.Since(session.began) > signInPause) {
		n.session = nil
	}
}

// onEither calls the path that worked last, and the other when the registry does not have it.
func onEither(onV3 *atomic.Bool, v1, v3 string, call func(path string) error) error {
	wasV3, first, second := onV3.Load(), v1, v3
	if wasV3 {
		first, second = v3, v1
	}
	err := call(first)
	if status, _ := errors.AsType[nacosStatus](err); status == http.StatusNotFound || status == http.StatusGone || status == http.StatusNotImplemented {
		if err = call(second); err == nil {
			onV3.Store(!wasV3)
		}
	}
	return err
}

// nacosStatus is a reply other than 200. Its body is never quoted: it may echo the password.
type nacosStatus int

func (s nacosStatus) Error() string { return "the registry answered " + statusLine(int(s)) }

func isDenial(err error) bool {
	status, _ := errors.AsType[nacosStatus](err)
	return status == http.StatusUnauthorized || status == http.StatusForbidden
}

var errNotNacos = model.Problemf("backend.nacos_foreign", "the reply is not that of a Nacos open API; check that the URL is not its console's")

func (n *nacos) ask(ctx context.Context, method, path, token, form string, reply any) error {
	request, err := http.NewRequestWithContext(ctx, method, n.base+path, strings.NewReader(form))
	if err != nil {
		return err
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	if form != "" {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	response, err := n.http.Do(request)
	var body []byte
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(io.LimitReader(response.Body, maxReply))
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return model.Problemf("backend.nacos_late", "the registry did not answer within %s", nacosTimeout)
	case err != nil:
		return model.Problemf("backend.nacos_unreachable", "the registry could not be reached: %s", reason(cmp.Or(errors.Unwrap(err), err)))
	case response.StatusCode != http.StatusOK:
		return nacosStatus(response.StatusCode)
	case json.Unmarshal(body, reply) != nil:
		return errNotNacos
	}
	return nil
}
