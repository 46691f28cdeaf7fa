package backend

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"runtime"
	"strings"
	"sync/atomic"
	"time"
	"weak"

	"github.com/tidwall/gjson"
	"golang.org/x/net/http/httpguts"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
	"golang.org/x/sync/singleflight"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/secret"
)

// assumedTokenLife is for a token that does not state its own.
const assumedTokenLife = time.Hour

const maxTokenReply = 1 << 20

var errNoToken = model.Problemf("backend.token_missing", "the token URL's reply has no usable access_token")

type oauthKey struct{ tokenURL, clientID, clientSecret, scope, audience string }

// clientCredentials keeps the token of one OAuth client. oauth2's own cache cannot be told of a 401,
// and makes a cancelled call wait for the token.
type clientCredentials struct {
	client  *Client
	config  clientcredentials.Config
	renewal singleflight.Group
	token   atomic.Pointer[token]
}

type token struct {
	Credential
	renewAt time.Time
}

// ClientCredentials authorizes with OAuth's grant of that name. Equal settings share one token, because
// some servers revoke a token when they issue the next.
func (c *Client) ClientCredentials(oauth *model.OAuth) Authorizer {
	key := oauthKey{oauth.TokenURL, oauth.ClientID, oauth.ClientSecret, strings.Join(oauth.Scopes, " "), oauth.Audience}
	c.oauthMu.Lock()
	defer c.oauthMu.Unlock()
	if known, ok := c.oauthClients.Load(key); ok {
		shared := known.(weak.Pointer[clientCredentials]).Value()
		if shared != nil {
			return shared
		}
	}
	created := &clientCredentials{client: c, config: clientcredentials.Config{
		TokenURL: strings.TrimSpace(oauth.TokenURL), Scopes: oauth.Scopes,
		ClientID: oauth.ClientID, ClientSecret: oauth.ClientSecret,
	}}
	if oauth.Audience != "" {
		created.config.EndpointParams = url.Values{"audience": {oauth.Audience}}
	}
	held := weak.Make(created)
	c.oauthClients.Store(key, held)
	// A replaced secret leaves memory with the last tool that used it.
	runtime.AddCleanup(created, func(key oauthKey) { c.oauthClients.CompareAndDelete(key, held) }, key)
	return created
}

func (c *clientCredentials) Authorize(ctx context.Context, _ *op.Caller) (*Credential, error) {
	credential := c.fresh()
	if credential != nil {
		return credential, nil
	}
	// Other calls wait for the same token, so this one's cancellation must not stop the request for it.
	renewal := c.renewal.DoChan("", func() (any, error) { return c.renew(context.WithoutCancel(ctx)) })
	select {
	case renewed := <-renewal:
		if renewed.Err != nil {
			return nil, model.Errorf(model.BackendError, "backend.token_not_issued",
				"the call was not sent, because no OAuth token was issued: %s", c.explain(renewed.Err))
		}
		return renewed.Val.(*Credential), nil
	case <-ctx.Done():
		return nil, Cancelled()
	}
}

// Refused makes the next call get a new token, unless the refused one has been replaced already.
func (c *clientCredentials) Refused(_ context.Context, _ *op.Caller, credential *Credential) {
	current := c.token.Load()
	if current != nil && &current.Credential == credential {
		c.token.CompareAndSwap(current, nil)
	}
}

func (c *clientCredentials) fresh() *Credential {
	current := c.token.Load()
	if current == nil || !time.Now().Before(current.renewAt) {
		return nil
	}
	return &current.Credential
}

func (c *clientCredentials) renew(ctx context.Context) (*Credential, error) {
	credential := c.fresh()
	if credential != nil {
		return credential, nil
	}
	ctx, cancel := context.WithTimeout(ctx, c.client.timeout)
	defer cancel()
	issued, err := c.config.Token(context.WithValue(ctx, oauth2.HTTPClient, c.client.TokenClient()))
	if err != nil {
		return nil, err
	}
	if !httpguts.ValidHeaderFieldValue(issued.AccessToken) {
		return nil, errNoToken
	}
	life := time.Until(issued.Expiry)
	if life <= 0 {
		life = assumedTokenLife
	}
	renewed := &token{renewAt: time.Now().Add(life - min(life/10, time.Minute))}
	renewed.Headers = []Header{bearerHeader(issued.AccessToken)}
	renewed.Secrets = []string{c.config.ClientSecret, issued.AccessToken}
	c.token.Store(renewed)
	return &renewed.Credential, nil
}

// explain words a failure to get a token. oauth2's own messages quote the URL and the reply unmasked.
func (c *clientCredentials) explain(err error) model.Phrase {
	scrub := secret.NewScrubber(secret.AtLeast(secret.MinScrubbed, c.secrets())).Replace
	refusal, refused := errors.AsType[*oauth2.RetrieveError](err)
	_, unanswered := errors.AsType[*url.Error](err)
	switch {
	case refused:
		return Refusal(refusal.Response.StatusCode, refusal.Response.Header.Get("Retry-After"), refusal.Body, scrub)
	case errors.Is(err, context.DeadlineExceeded):
		return model.Phrasef("backend.token_timeout", "the token URL timed out (the limit is %s)", c.client.timeout)
	case unanswered:
		return model.Phrasef("backend.token_unreachable", "the token URL could not be reached: %s",
			Reason(err).Rewrite(scrub))
	default:
		return model.PhraseOf(errNoToken)
	}
}

// secrets are what a request for a token carries, and a refusal may echo.
func (c *clientCredentials) secrets() []string {
	user := url.UserPassword(url.QueryEscape(c.config.ClientID), url.QueryEscape(c.config.ClientSecret))
	basic := strings.TrimPrefix(BasicAuth(user), "Basic ")
	return append(secret.InQuery(c.config.TokenURL), c.config.ClientSecret, basic)
}

// jsonTokens asks for JSON, and restates a token in the form that oauth2 insists on. Servers send their JSON as
// text/plain, which it would read as a form, and lifetimes such as 3599.5 or "", for which it would refuse the token.
type jsonTokens struct{ next http.RoundTripper }

func (t jsonTokens) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Accept", "application/json")
	response, err := t.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxTokenReply))
	if err != nil {
		return nil, err
	}
	issued := gjson.GetBytes(body, "access_token")
	if response.StatusCode < http.StatusMultipleChoices && issued.Type == gjson.String {
		seconds := min(max(gjson.GetBytes(body, "expires_in").Float(), 0), math.MaxInt32)
		refresh := cmp.Or(gjson.GetBytes(body, "refresh_token").Raw, "null")
		body = fmt.Appendf(nil, `{"access_token":%s,"expires_in":%.0f,"refresh_token":%s}`,
			issued.Raw, math.Ceil(seconds), refresh)
	}
	if gjson.ValidBytes(body) {
		response.Header.Set("Content-Type", "application/json")
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}
