package upstream

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/secret"
)

// keptTokens is how many of a connection's latest tokens are hidden in what comes back.
const keptTokens = 3

// signIn is the person's or the team's credential that a connection was opened with.
type signIn struct {
	*backend.Connected
	// caller gets the credential again for each request, since its token may have been refreshed.
	caller *op.Caller

	mu     sync.Mutex
	tokens []*backend.Connected
}

// authorize adds the caller's credential to its needs. Catflap's own requests go without one if there is none.
func (u *Upstream) authorize(ctx context.Context, needs requirements) (requirements, error) {
	if u.config.Connection == "" || u.config.Unusable != nil {
		return needs, nil //nolint:nilerr // Connecting reports why the upstream is unusable.
	}
	name := backend.ConnectionName{Namespace: u.config.Namespace, Name: u.config.Connection}
	credential, err := u.config.Keyring.Credential(ctx, name, needs.caller)
	code := model.CodeOf(err)
	switch {
	case needs.caller == nil && (code == model.ConnectionRequired || code == model.NotFound):
		return needs, nil
	case err != nil:
		return needs, err
	case u.isCommand() != (credential.Place.Env != ""):
		return needs, model.Problemf("upstream.connection_misfit",
			"cannot use connection %s: a command takes a token in env, and a URL any other kind", name.Name)
	}
	needs.credential = credential
	return needs, nil
}

// signInWith makes a new connection present a credential, which may be nil, and end with it.
func (conn *connection) signInWith(credential *backend.Connected, caller *op.Caller) {
	if credential == nil {
		return
	}
	common := conn.upstream.setup
	conn.setup = &setup{env: common.env, authorizer: common.authorizer}
	conn.signIn = &signIn{Connected: credential, caller: caller}
	conn.hide(credential)
	if credential.Place.Env != "" {
		conn.env = map[string]string{}
		maps.Copy(conn.env, common.env)
		conn.env[credential.Place.Env] = credential.Value
	}
	forget := context.AfterFunc(credential.Life, func() {
		conn.upstream.pool.end(func(other *connection) bool { return other == conn })
	})
	context.AfterFunc(conn.ctx, func() { forget() })
}

// hide scrubs a credential from all that the connection receives.
func (conn *connection) hide(credential *backend.Connected) {
	s := conn.signIn
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.Contains(s.tokens, credential) {
		return
	}
	s.tokens = append(s.tokens[max(len(s.tokens)+1-keptTokens, 0):], credential)
	all := slices.Clone(conn.upstream.scrubber)
	for _, token := range s.tokens {
		all = append(all, token.Scrubber...)
	}
	conn.scrubber.Store(&all)
}

// owner is the user whose own credential the connection has, or "".
func (conn *connection) owner() string {
	if conn.signIn == nil {
		return ""
	}
	return conn.signIn.Owner
}

// credential is the one that the connection was opened with, or nil.
func (conn *connection) credential() *backend.Connected {
	if conn.signIn == nil {
		return nil
	}
	return conn.signIn.Connected
}

// speaksForAll reports whether a failure with a credential is the upstream's. It may instead come of
// one person's bad token, or of having none.
func (u *Upstream) speaksForAll(credential *backend.Connected) bool {
	return u.config.Connection == "" || (credential != nil && credential.Owner == "")
}

// roundTrip sends a request with the connection's credentials. One that got a 401 did not run, so it is
// sent once more if the token could be refreshed.
func (conn *connection) roundTrip(request *http.Request) (*http.Response, error) {
	u := conn.upstream
	if conn.signIn == nil {
		return backend.Do(u.config.HTTP, request, conn.authorizer, nil)
	}
	ctx := request.Context()
	credential, err := u.config.Keyring.Credential(ctx, conn.signIn.Connection, conn.signIn.caller)
	for secondTry := false; err == nil; secondTry = true {
		conn.hide(credential)
		if err = credential.AddTo(request, u.virtualHost()); err != nil {
			break
		}
		response, failure := backend.Do(u.config.HTTP, request, conn.authorizer, nil)
		if failure != nil || !backend.IsChallenge(response.StatusCode) {
			return response, failure
		}
		credential, err = u.config.Keyring.Challenged(ctx, credential, backend.Challenge{
			Status: response.StatusCode, Authenticate: response.Header.Values("WWW-Authenticate"), SecondTry: secondTry,
		})
		if credential == nil && err == nil {
			return response, nil
		}
		_ = response.Body.Close()
		request = request.Clone(ctx)
		request.Body, _ = request.GetBody() // It is in memory.
	}
	denied := &unsentError{error: err}
	conn.denied.Store(denied)
	return nil, denied
}

func (u *Upstream) virtualHost() string {
	for name, value := range u.config.Headers {
		if http.CanonicalHeaderKey(name) == "Host" {
			return value
		}
	}
	return ""
}

// scrubber hides a connection's secrets, which grow when its token is refreshed.
type scrubber struct {
	atomic.Pointer[secret.Scrubber]
}

func (s *scrubber) Replace(text string) string      { return s.Load().Replace(text) }
func (s *scrubber) ReplaceBytes(body []byte) []byte { return s.Load().ReplaceBytes(body) }
