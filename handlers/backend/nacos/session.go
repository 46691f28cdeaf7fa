package nacos

import (
	"context"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/catflap/catflap/db/model"
)

// session is the outcome of a sign-in.
type session struct {
	token        string
	refusal      error
	began, until time.Time
	// accepted is set once the token has worked: a refusal then means that the registry has forgotten it.
	accepted atomic.Bool
}

// signIn returns the current session, and starts one when there is none.
func (r *registry) signIn(ctx context.Context) (*session, error) {
	if r.Username == "" {
		return new(session), nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	now := time.Now()
	if r.session != nil && now.Before(r.session.until) {
		return r.session, r.session.refusal
	}
	var reply struct {
		Token   string `json:"accessToken"`
		Seconds int32  `json:"tokenTtl"`
	}
	form := url.Values{"username": {r.Username}, "password": {r.Password}}.Encode()
	err := tryVersions(&r.signsInOnV3, "/v1/auth/login", "/v3/auth/user/login", func(path string) error {
		return r.ask(ctx, http.MethodPost, path, form, &reply)
	})
	switch {
	case isDenial(err):
		refusal := model.Problemf("nacos.sign_in_refused", "the registry refused the user name or password")
		r.session = &session{refusal: refusal, until: now.Add(signInPause)}
	case err != nil:
		return nil, err
	case reply.Token == "":
		return nil, model.Problemf("nacos.no_token",
			"the registry's sign-in gave no token; if it needs none, leave the user name empty")
	default:
		lifetime := max(time.Duration(reply.Seconds)*time.Second/10*9, signInPause)
		r.session = &session{token: reply.Token, began: now, until: now.Add(lifetime)}
	}
	return r.session, r.session.refusal
}

// forget drops a session whose token was refused, unless signing in again so soon would be refused too.
func (r *registry) forget(refused *session) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.session == refused && (refused.accepted.Load() || time.Since(refused.began) > signInPause) {
		r.session = nil
	}
}
