package upstream_test

import (
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/wire"
)

const offersAll = `"result":{"protocolVersion":"2025-03-26","capabilities":{"tools":{},"prompts":{},"resources":{}}}`

func withResources(resources string) http.Handler {
	return scripted(map[string]string{"initialize": offersAll, "resources/list": resources}, nil)
}

// refreshWith swaps the server, and has its lists fetched.
func refreshWith(app *apptest.App, server *remote, handler http.Handler) registry.UpstreamDetail {
	server.handler.Store(&handler)
	return apptest.Do(app, registry.RefreshUpstream{UpstreamRef: registry.UpstreamRef{Name: "u"}, Restart: true})
}

func TestAFailingResourceListKeepsTheTools(t *testing.T) {
	t.Parallel()
	broken := withResources(`"error":{"code":-32603,"message":"no disk for very-secret"}`)
	server := serveRemote(t, broken)
	app := apptest.Start(t)
	upstream := fmt.Sprintf("{name: u, url: %q, headers: {X-Key: very-secret}}", server.URL)
	applied := app.Apply(configOf(upstream, "{upstream: u}"))
	holds(t, applied.Changes[0].Reason, "resources/list failed", "no disk for ********")
	holds(t, app.RPC("s", key, "tools/list", "").Body, `"name":"t"`)

	mended := refreshWith(app, server, withResources(`"result":{"resources":[{"uri":"a:b","name":"b"}]}`))
	if len(mended.Offer.Gaps) > 0 {
		t.Errorf("the warning stayed: %v", mended.Offer.Gaps)
	}
	again := refreshWith(app, server, broken)
	if !again.Offer.Lacks(model.ListResources) || again.Upstream.Problem != "" {
		t.Errorf("gaps %v, problem %q", again.Offer.Gaps, again.Upstream.Problem)
	}
	holds(t, app.RPC("s", key, "resources/list", "").Body, "a:b")
	holds(t, callText(app, "t", ""), "fine")
}

// shellServer prints the banner before each reply, and never answers prompts/list.
func shellServer(t *testing.T, capabilities, banner string) string {
	_, err := exec.LookPath("sh")
	apptest.Need(t, "a shell", err)
	script := `while read -r line; do
  case $line in
    *'"initialize"'*) result='{"protocolVersion":"2025-03-26","capabilities":` + capabilities + `}';;
    *tools/list*) result='{"tools":[{"name":"t"}]}';;
    *tools/call*) result='{"content":[{"type":"text","text":"fine"}]}';;
    *) continue;;
  esac
  id=$(echo "$line" | cut -d: -f3 | cut -d, -f1)
  echo "received $line"
  printf '%s{"result":%s,"jsonrpc":"2.0","id":%s}\n' "$0" "$result" "$id"
done`
	return fmt.Sprintf("command: [sh, -c, %q, %q]", script, banner)
}

func TestAHangingPromptListKeepsTheTools(t *testing.T) {
	t.Parallel()
	app := gateway(t, "timeout: 2s, shared: true, "+shellServer(t, `{"tools":{},"prompts":{}}`, ""))
	holds(t, fmt.Sprint(detail(app, "u").Offer.Gaps), "prompts/list failed", "timed out")
	holds(t, callText(app, "t", ""), "fine")
}

func TestABannerWithoutANewline(t *testing.T) {
	for _, banner := range []string{"Starting... ", `[info] {"port":1}`, "\x1b[2J"} {
		t.Run(banner, func(t *testing.T) {
			t.Parallel()
			app := gateway(t, shellServer(t, `{"tools":{}}`, banner))
			holds(t, callText(app, "t", ""), "fine")
			holds(t, strings.Join(detail(app, "u").Stderr, "\n"), banner)
		})
	}
}

func TestInvalidUTF8IsReplaced(t *testing.T) {
	replies := map[string]string{
		`{"as":"result"}`: "\"result\":{\"content\":[{\"type\":\"text\",\"text\":\"caf\xe9\"}]}",
		`{"as":"error"}`:  "\"error\":{\"code\":1,\"message\":\"caf\xe9\"}",
		`{"as":"status"}`: "\"error\":{\"code\":1,\"message\":\"no\",\"data\":\"caf\xe9\"}",
	}
	app := scriptedGateway(t, "", nil, func(w http.ResponseWriter, _ *http.Request, m *wire.Message) bool {
		if strings.Contains(string(m.Params.Arguments), "status") {
			w.WriteHeader(http.StatusInternalServerError)
		}
		fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,%s}`, m.ID, replies[string(m.Params.Arguments)])
		return true
	})
	for arguments := range replies {
		body := app.RPC("s", key, "tools/call", `{"name":"t","arguments":`+arguments+`}`).Body
		if !utf8.ValidString(body) || !strings.Contains(body, "caf\uFFFD") {
			t.Errorf("%s gave %q", arguments, body)
		}
	}
}

func TestChangesToResourcesAreRecordedAndNeverWait(t *testing.T) {
	t.Parallel()
	listing := func(entries string) http.Handler { return withResources(`"result":{"resources":[` + entries + `]}`) }
	server := serveRemote(t, listing(`{"uri":"a:grows","size":1},{"uri":"a:renamed","name":"old"},{"uri":"a:gone"}`))
	app := gateway(t, fmt.Sprintf("url: %q, review: true", server.URL))
	refreshWith(app, server, listing(`{"uri":"a:grows","size":2},{"uri":"a:renamed","name":"new"},{"uri":"a:added"}`))
	history := apptest.Do(app, registry.ListUpstreamChanges{UpstreamRef: registry.UpstreamRef{Name: "u"}})
	var changed []string
	for _, change := range history.Changes {
		changed = append(changed, change.Name)
	}
	holds(t, strings.Join(changed, " "), "a:renamed", "a:gone", "a:added", "!a:grows")
	holds(t, app.RPC("s", key, "resources/list", "").Body, "a:added", `"new"`)
}
