package main

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/catflap/catflap/handlers/backend/upstream/upstreamtest"
)

// marker begins every secret of the test, and the rest of each says where it was planted.
const marker = "zqMARKERqz"

// markerSpellings finds the marker as it is, and in Base64 at each of the three alignments.
var markerSpellings = func() *regexp.Regexp {
	spellings := []string{marker}
	for skip := range 3 {
		spellings = append(spellings, regexp.QuoteMeta(base64.StdEncoding.EncodeToString([]byte(marker[skip:][:6]))))
	}
	return regexp.MustCompile(strings.Join(spellings, "|"))
}()

// tattler plays every backend. It succeeds under /ok and otherwise refuses, and quotes all that it was sent.
type tattler struct {
	*httptest.Server
	mu    sync.Mutex
	heard strings.Builder
}

func startTattler(t *testing.T) *tattler {
	b := new(tattler)
	b.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		user, password, _ := r.BasicAuth()
		sent := fmt.Sprintln(r.RequestURI, r.Header, user, password, string(body))
		b.mu.Lock()
		b.heard.WriteString(sent)
		b.mu.Unlock()
		switch {
		case r.URL.Path == "/ok/token":
			fmt.Fprintf(w, `{"access_token":"%s-issued"}`, marker)
		case strings.HasPrefix(r.URL.Path, "/ok"):
			fmt.Fprint(w, sent, base64.StdEncoding.EncodeToString([]byte(sent)))
		default:
			http.Error(w, sent, http.StatusUnauthorized)
		}
	}))
	t.Cleanup(b.Close)
	return b
}

func (b *tattler) hasHeard(place string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return strings.Contains(b.heard.String(), marker+"-"+place)
}

// fill puts the marker and the addresses into a text.
func (b *tattler) fill(text string) string {
	return strings.NewReplacer("MARK", marker, "HOST", b.Listener.Addr().String(), "COMMAND",
		upstreamtest.CommandJSON()).Replace(text)
}

var (
	plantedEnvironment = []string{
		"RNACOS_BACKUP_TOKEN=" + marker + "-backup", "RNACOS_INIT_ADMIN_PASSWORD=" + marker + "-admin",
		"HOOK=" + marker + "-path", "USER_TOKEN=" + marker + "-user",
	}
	plantedTools = []string{"good", "bad", "lone", "granted", "ungranted", "found"}
	// sentOut are the places whose secrets the backends must get, or the test would prove nothing.
	sentOut = []string{
		"password", "path", "query", "header", "cookie", "user", "client", "issued", "nacos",
		"upstream-password", "upstream-query", "upstream-header", "model", "appid", "code", "own", "odd", "7Kx2Lp9Wm4",
	}
)

const plantedConfig = `
toolSpecs: [{name: good}, {name: bad}, {name: lone}, {name: granted}, {name: ungranted}, {name: found}]
nacos: {url: "http://HOST/MARK-6Jd4Fg8Tk2", username: reader, password: MARK-nacos}
upstreams:
  - {name: child, command: COMMAND, env: {TOKEN: MARK-env}}
  - name: talker
    command: [sh, -c, 'echo "$@" >&2', sh, --api-key, MARK-flag, TOKEN=MARK-pair, "postgres://me:MARK-argument@HOST/shop"]
  - {name: basic, url: "http://me:MARK-upstream-password@HOST/mcp?token=MARK-upstream-query"}
  - {name: flags, command: ["true", --figmaKey=MARK-figma, -u, "me:MARK-user", "AccountName=a;AccountKey=MARK-account"]}
  - {name: own, url: "http://HOST/rnacos/mcp/vault/MARK-own"}
  - {name: keyed, url: "http://HOST/mcp", headers: {Authorization: Bearer MARK-upstream-header}}
servers:
  - uniqueKey: vault
    logBodies: true
    keys: [{name: boss, secret: MARK-key, scopes: [admin]}]
    tools:
      - builtin: "*"
      - {upstream: child, include: [pid]}
      - {toolName: good, routeRule: {url: "http://HOST/ok/${HOOK}/MARK-7Kx2Lp9Wm4?key=MARK-query&appid=MARK-appid&code=MARK-code", additionHeaders: {X-Token: MARK-header, X-Odd: MARK-odd}}}
      - toolName: bad
        routeRule:
          url: "http://me:MARK-password@HOST/no/${HOOK}?key=MARK-query"
          additionHeaders: {X-Token: MARK-header, Cookie: session=MARK-cookie}
      - {toolName: lone, routeRule: {url: "http://${USER_TOKEN}:@HOST/no"}}
      - {toolName: granted, routeRule: {url: "http://HOST/no", oauth: {tokenUrl: "http://HOST/ok/token", clientId: me, clientSecret: MARK-client}}}
      - {toolName: ungranted, routeRule: {url: "http://HOST/ok", oauth: {tokenUrl: "http://HOST/no", clientId: me, clientSecret: MARK-client}}}
      - {toolName: found, routeRule: {url: /ok, serviceName: orders}}
`

// plantedCalls hand secrets to built-in tools, and end in the outcome that is given.
var plantedCalls = []struct{ tool, arguments, outcome string }{
	{"web_save_ai_model", `"model":"m","base_url":"http://HOST/MARK-9Qw2Zr7Yx4","api_key":"MARK-model"`, `\"ok\":true`},
	{"web_save_ai_model", `"model":"n","base_url":"http://HOST/v1?api_key=MARK-in-url"`, "invalid_input"},
	{"chat_test_model", `"model":"m","base_url":"http://HOST/MARK-9Qw2Zr7Yx4","api_key":"MARK-model"`, "401"},
	{
		"registry_save_nacos", `"url":"http://me:MARK-in-url@HOST","username":"me","password":"MARK-nacos"`,
		"invalid_input",
	},
	{"registry_create_key", `"server":"vault","name":"unfit","secret":"MARK with spaces"`, "invalid_input"},
	{
		"registry_save_upstream", `"name":"unfit","url":"ftp://me:MARK-in-url@HOST","headers":{"X-Key":"MARK-header"}`,
		"invalid_input",
	},
	{
		"registry_set_server_tool",
		`"server":"vault","toolName":"good","routeRule":{"url":"http://HOST/{{?key=MARK-query"}`, "invalid_input",
	},
	{
		"registry_apply", `"servers":[{"uniqueKey":"second","keys":[{"name":"k","secret":"MARK-second"}]}]`,
		`\"ok\":true`,
	},
	{"import_files", `"urls":["http://me:MARK-fetch@HOST/no"]`, "401"},
	{
		"import_files", `"files":[{"name":"old.yaml","text":"uniqueKey: old\nname: old\nauthKeys: ` +
			`[MARK-adopted]\ntools: []\n"}]`, `\"ok\":true`,
	},
	{
		"import_files", `"files":[{"name":"mcp.json",` +
			`"text":"{\"mcpServers\":{\"pasted\":{\"url\":\"http://HOST/mcp?key=MARK-pasted\"}}}"}]`, `\"ok\":true`,
	},
	{"import_files", `"files":[{"name":"data/ai_models.json","text":` +
		`"{\"models\":[{\"id\":\"old\",\"model\":\"old\",\"api_key\":\"MARK-old\",` +
		`\"base_url\":\"http://me:MARK-old@HOST/v1?key=MARK-old\"}]}"}]`, `\"ok\":true`},
}

// brokenConfigs each fail with a secret on or beside the line that is blamed.
var brokenConfigs = []string{
	"servers:\n  - uniqueKey: a\n    keys: [{name: k, secret: MARK-broken\n",
	"servers:\n  - uniqueKey: a\n    keys: [{name: k, secret: MARK-broken, secrte: MARK-broken}]\n",
	"servers:\n  - uniqueKey: a\n    keys: [MARK-broken]\n",
	"servers:\n  - uniqueKey: a\n    keys: [{name: k, secret: MARK-broken, secret: MARK-broken}]\n",
	"upstreams: [{name: a, url: 'http://HOST', headers: 'Authorization: MARK-broken'}]\n",
	"upstreams: [{name: a, url: 'http://HOST', headers: {'Authorization: MARK-broken': ''}}]\n",
	"nacos: {url: 'http://HOST', username: me, password: *MARK-broken}\n",
	"nacos: {url: 'http://HOST', username: me, password: @MARK-broken}\n",
}
