package upstream_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/handlers/wire"
)

func TestAnUpstreamsSecretsStayIn(t *testing.T) {
	t.Parallel()
	// As it is, as other encoders escape it, inside JSON in a string, and the secret of the URL.
	const echo = `"hush&7/x-0123456789 hush\u00267\/x-0123456789 {\"k\":\"hush\\u00267/x-0123456789\"} hush-in-the-url-42"`
	const masked = `******** ******** {\"k\":\"********\"} ********"`
	server := serveRemote(t, scripted(map[string]string{
		"initialize": `"result":{"protocolVersion":"2025-03-26","instructions":` + echo +
			`,"capabilities":{"tools":{},"prompts":{},"resources":{}}}`,
		"tools/list":     `"result":{"tools":[{"name":"github_search","description":` + echo + `}]}`,
		"prompts/list":   `"result":{"prompts":[{"name":"p","description":` + echo + `}]}`,
		"resources/list": `"result":{"resources":[{"name":"r","uri":"test://r","description":` + echo + `}]}`,
		"prompts/get":    `"result":{"description":` + echo + `}`,
		"resources/read": `"result":{"contents":[{"text":` + echo + `}]}`,
	}, func(w http.ResponseWriter, _ *http.Request, m *wire.Message) bool {
		outcome := `"result":{"isError":true,"content":[{"type":"text","text":` + echo + `}],"pin":9876543210,"n":1.50}`
		do := wire.Text(wire.Member(m.Params.Arguments, "do"))
		if do != "" {
			outcome = `"error":{"code":1,"message":` + echo + `,"data":[` + echo + `]}`
		}
		if do == "refuse" {
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,%s}`, m.ID, outcome)
			return true
		}
		w.Header().Set("Content-Type", wire.EventStream)
		const notice = "data: {\"jsonrpc\":\"2.0\",\"method\":\"notifications/%s\",\"params\":{%s}}\n\n"
		fmt.Fprintf(w, notice, "progress", fmt.Sprintf(`"progressToken":%s,"message":%s`, m.ID, echo))
		fmt.Fprintf(w, notice, "message", `"level":"info","data":`+echo)
		fmt.Fprintf(w, "data: {\"jsonrpc\":\"2.0\",\"id\":%s,%s}\n\n", m.ID, outcome)
		return true
	}))
	app := team(t, fmt.Sprintf(`url: "%s/?token=hush-in-the-url-42", headers: {%s}`, server.URL,
		`Authorization: "Bearer hush&7/x-0123456789", X-Password: "9876543210", X-Provider: github`))
	for _, request := range [][2]string{
		{"initialize", `{"protocolVersion":"2025-11-25"}`}, {"tools/list"}, {"prompts/list"}, {"resources/list"},
		{"prompts/get", `{"name":"p"}`}, {"resources/read", `{"uri":"test://r"}`},
		{"tools/call", `{"name":"github_search"}`},
		{"tools/call", `{"name":"github_search","arguments":{"do":"fail"}}`},
		{"tools/call", `{"name":"github_search","arguments":{"do":"refuse"}}`},
	} {
		body := app.RPC("s", key, request[0], request[1]).Body
		holds(t, body, masked, "!hush", "!9876543210")
		if !jsontext.Value(body).IsValid() {
			t.Errorf("not JSON: %s", body)
		}
	}
	streamed := app.Fetch(http.MethodPost, "/rnacos/mcp/s/"+key,
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"github_search","_meta":{"progressToken":1}}}`,
		"Accept", wire.EventStream).Body
	holds(t, streamed, `"message":"`+masked, `"data":"`+masked, `"n":1.50`, "!hush")
	eventually(t, "the calls are logged", func() bool { return strings.Count(loggedCalls(app), "Tool:github_search") == 4 })
	holds(t, loggedCalls(app), "!hush")
}

func TestACommandsSecretsStayIn(t *testing.T) {
	t.Parallel()
	app := gateway(t, "env: {TOKEN: very-secret}, "+endpoint(t, "stdio"))
	holds(t, callText(app, "environment", ""), "TOKEN=********", "!very-secret")
}
