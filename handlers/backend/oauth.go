package backend

import (
	"context"
	"net/url"
	"runtime"
	"strings"
	"sync/atomic"
	"time"
	"weak"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"
	"github.com/valyala/fasthttp"
	"golang.org/x/net/http/httpguts"
	"golang.org/x/sync/singleflight"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// tokenLife is assumed of a token that does not state its own.
const tokenLife = time.Hour

func checkOAuth(oauth *model.OAuth) error {
	if oauth == nil {
		return nil
	}
	a, err := parseAddress(oauth.TokenURL, "")
	switch {
	case err != nil || a.discovered || a.user != nil || strings.Contains(oauth.TokenURL, "{{"):
		return model.Invalid("oauth.tokenUrl", "backend.route_token_url", "should be a full URL with no password in it, as in https://auth.example.com/token")
	case oauth.ClientID == "":
		return model.Invalid("oauth.clientId", "backend.required", "is required")
	case oauth.ClientSecret == "":
		return model.Invalid("oauth.clientSecret", "backend.required", "is required")
	}
	return nil
}

type grantKey struct{ tokenURL, clientID, clientSecret, scope string }

// grant keeps the token of one OAuth client. Tools with the same credentials share it, because
// some servers revoke a token when they issue the next.
type grant struct {
	grantKey
	client  *Client
	renewal singleflight.Group
	token   atomic.Pointer[token]
}

type token struct {
	value   string
	renewAt time.Time
}

func (c *Client) grant(oauth *model.OAuth) *grant {
	key := grantKey{oauth.TokenURL, oauth.ClientID, oauth.ClientSecret, strings.Join(oauth.Scopes, " ")}
	c.granting.Lock()
	defer c.granting.Unlock()
	if known, ok := c.grants.Load(key); ok {
		if g := known.(weak.Pointer[grant]).Value(); g != nil {
			return g
		}
	}
	g := &grant{grantKey: key, client: c}
	held := weak.Make(g)
	c.grants.Store(key, held)
	// A replaced secret leaves memory with the last tool that used it.
	runtime.AddCleanup(g, func(key grantKey) { c.grants.CompareAndDelete(key, held) }, key)
	return g
}

func (g *grant) fresh() *token {
	if t := g.token.Load(); t != nil && time.Now().Before(t.renewAt) {
		return t
	}
	return nil
}

func (g *grant) authorize(ctx context.Context, req *fasthttp.Request) error {
	t := g.fresh()
	if t == nil {
		// Other calls wait for the same token, so this one's cancellation must not stop it.
		select {
		case renewed := <-g.renewal.DoChan("", func() (any, error) { return g.renew(context.WithoutCancel(ctx)) }):
			if renewed.Err != nil {
				return model.Errorf(model.BackendError, "backend.call_not_sent_because", "the call was not sent, because no OAuth token was issued: %s", op.Coded(renewed.Err).Message)
			}
			t = renewed.Val.(*token)
		case <-ctx.Done():
			return model.Errorf(model.Cancelled, "backend.call_cancelled", "the call was cancelled")
		}
	}
	req.Header.Del("Authorization")
	req.Header.Set("Authorization", "Bearer "+t.value)
	return nil
}

func (g *grant) renew(ctx context.Context) (*token, error) {
	if t := g.fresh(); t != nil {
		return t, nil
	}
	// RFC 6749 makes servers accept Basic authentication, yet many take the client only in the form.
	answer, err := g.ask(ctx, false)
	if model.CodeOf(err) == model.BackendError {
		answer, err = g.ask(ctx, true)
	}
	if err != nil {
		return nil, err
	}
	t, life := &token{value: answer.Get("access_token").String()}, tokenLife
	if t.value == "" || !httpguts.ValidHeaderFieldValue(t.value) {
		return nil, model.Errorf(model.BackendError, "backend.token_url_reply_no", "the token URL's reply has no usable access_token")
	}
	if seconds := answer.Get("expires_in").Int(); seconds > 0 {
		life = time.Duration(min(seconds, 1<<30)) * time.Second
	}
	t.renewAt = time.Now().Add(life - min(life/10, time.Minute))
	g.token.Store(t)
	return t, nil
}

func (g *grant) ask(ctx context.Context, inForm bool) (gjson.Result, error) {
	rule := model.RouteRule{
		URL: g.tokenURL, Method: "POST", ConvertType: model.ConvertForm, Accept: "application/json", URLSecrets: []string{g.clientSecret},
	}
	form := struct {
		GrantType    string `json:"grant_type"`
		Scope        string `json:"scope,omitzero"`
		ClientID     string `json:"client_id,omitzero"`
		ClientSecret string `json:"client_secret,omitzero"`
	}{GrantType: "client_credentials", Scope: g.scope}
	if inForm {
		form.ClientID, form.ClientSecret = g.clientID, g.clientSecret
	} else {
		user := url.UserPassword(url.QueryEscape(g.clientID), url.QueryEscape(g.clientSecret))
		rule.AdditionHeaders = map[string]string{"Authorization": basicAuth(user)}
	}
	arguments, err := json.Marshal(form)
	if err != nil {
		return gjson.Result{}, err
	}
	answer, err := g.client.request(ctx, rule, arguments)
	return gjson.ParseBytes(answer), err
}

// expire makes the next call get a new token. The old one is kept to be hidden in messages.
func (g *grant) expire() {
	if t := g.token.Load(); t != nil {
		g.token.CompareAndSwap(t, &token{value: t.value})
	}
}

func (g *grant) secrets() []string {
	if t := g.token.Load(); t != nil {
		return []string{g.clientSecret, t.value}
	}
	return []string{g.clientSecret}
}
