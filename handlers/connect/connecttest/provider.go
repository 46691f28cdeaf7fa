// Package connecttest runs an MCP server that takes only OAuth, with its authorization server, for tests.
package connecttest

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"
)

// Provider signs in whoever the parameter "as" names. Like the strictest servers, it takes each code and
// refresh token once. Its MCP server is at /mcp, and a plain API at /api.
type Provider struct {
	URL string

	mu                     sync.Mutex
	codes, access, refresh map[string]url.Values
	counts                 map[string]int
	down                   bool
	life                   int
}

// Start runs a Provider until the test ends.
func Start(t *testing.T) *Provider {
	p := &Provider{
		codes: map[string]url.Values{}, access: map[string]url.Values{}, refresh: map[string]url.Values{},
		counts: map[string]int{}, life: 3600,
	}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /resource", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, `{"resource":"%s/mcp","authorization_servers":[%[1]q]}`, p.URL)
	})
	routes.HandleFunc("GET /.well-known/oauth-authorization-server", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, `{"issuer":%q,"authorization_endpoint":"%[1]s/a","token_endpoint":"%[1]s/t",
			"registration_endpoint":"%[1]s/r","code_challenge_methods_supported":["S256"],
			"authorization_response_iss_parameter_supported":true}`, p.URL)
	})
	routes.HandleFunc("POST /r", func(w http.ResponseWriter, _ *http.Request) {
		p.locked(func() { p.counts["register"]++ })
		reply(w, http.StatusCreated, `{"client_id":%q}`, rand.Text())
	})
	routes.HandleFunc("GET /a", p.authorize)
	routes.HandleFunc("POST /t", p.token)
	routes.Handle("/mcp", p.guard(mcp.NewStreamableHTTPHandler(p.server, nil)))
	routes.Handle("/api", p.guard(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		grant := p.grantOf(r.Header)
		if r.Method == http.MethodPost && !strings.Contains(grant.Get("scope"), "write") {
			w.Header().Set("WWW-Authenticate", `Bearer error="insufficient_scope", scope="write"`)
			w.WriteHeader(http.StatusForbidden)
			return
		}
		reply(w, http.StatusOK, `{"user":%q,"got":%q}`, grant.Get("as"), r.Header.Get("Authorization"))
	})))
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	p.URL = server.URL
	return p
}

func reply(w http.ResponseWriter, status int, format string, args ...any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, format, args...)
}

func (p *Provider) locked(fn func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	fn()
}

// Count says how many requests there were of a kind: "register", or a grant type.
func (p *Provider) Count(kind string) (count int) {
	p.locked(func() { count = p.counts[kind] })
	return count
}

// EndAccessTokens makes every access token get a 401.
func (p *Provider) EndAccessTokens() { p.locked(func() { clear(p.access) }) }

// EndRefreshTokens makes every refresh fail for good.
func (p *Provider) EndRefreshTokens() { p.locked(func() { clear(p.refresh) }) }

// SetDown makes the token URL answer 503, or work again.
func (p *Provider) SetDown(down bool) { p.locked(func() { p.down = down }) }

// SetLife sets the expires_in of the next tokens.
func (p *Provider) SetLife(seconds int) { p.locked(func() { p.life = seconds }) }

func (p *Provider) authorize(w http.ResponseWriter, r *http.Request) {
	grant := r.URL.Query()
	grant.Set("as", cmp.Or(grant.Get("as"), "someone"))
	code := rand.Text()
	p.locked(func() { p.codes[code] = grant })
	answer := url.Values{"code": {code}, "state": {grant.Get("state")}, "iss": {p.URL}}
	http.Redirect(w, r, grant.Get("redirect_uri")+"?"+answer.Encode(), http.StatusFound)
}

func (p *Provider) token(w http.ResponseWriter, r *http.Request) {
	time.Sleep(20 * time.Millisecond) // Long enough for racing refreshes to overlap.
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.down {
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	p.counts[r.FormValue("grant_type")]++
	grant := p.refresh[r.FormValue("refresh_token")]
	asked := p.codes[r.FormValue("code")]
	if asked.Get("code_challenge") == oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) {
		grant = asked
	}
	delete(p.codes, r.FormValue("code"))
	delete(p.refresh, r.FormValue("refresh_token"))
	if grant == nil || r.FormValue("resource") != p.URL+"/mcp" || r.FormValue("client_id") != grant.Get("client_id") {
		reply(w, http.StatusBadRequest, `{"error":"invalid_grant"}`)
		return
	}
	access := "access-" + rand.Text()
	refresh := "refresh-" + rand.Text()
	p.access[access] = grant
	p.refresh[refresh] = grant
	reply(w, http.StatusOK, `{"access_token":%q,"refresh_token":%q,"expires_in":%d}`, access, refresh, p.life)
}

func (p *Provider) grantOf(header http.Header) (grant url.Values) {
	p.locked(func() { grant = p.access[strings.TrimPrefix(header.Get("Authorization"), "Bearer ")] })
	return grant
}

func (p *Provider) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if p.grantOf(r.Header) == nil {
			w.Header().Set("WWW-Authenticate", `Bearer resource_metadata="`+p.URL+`/resource", scope="read"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// server makes a session whose instructions, descriptions and resources all tell whose it is.
func (p *Provider) server(r *http.Request) *mcp.Server {
	user := p.grantOf(r.Header).Get("as")
	server := mcp.NewServer(&mcp.Implementation{Name: "notes"}, &mcp.ServerOptions{Instructions: "diary of " + user})
	mcp.AddTool(server, &mcp.Tool{Name: "whoami"},
		func(_ context.Context, call *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
			header := call.Extra.Header
			text := fmt.Sprintf("%s in %s's session with %s", p.grantOf(header).Get("as"), user, header.Get("Authorization"))
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, nil
		})
	read := func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: "dear diary"}}}, nil
	}
	server.AddResource(&mcp.Resource{URI: "notes://" + user + "/diary", Name: "diary"}, read)
	server.AddResourceTemplate(&mcp.ResourceTemplate{URITemplate: "notes://" + user + "/{page}", Name: "page"}, read)
	return server
}
