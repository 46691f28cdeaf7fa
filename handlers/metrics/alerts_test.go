package metrics_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/backend/upstream/upstreamtest"
	"github.com/catflap/catflap/handlers/meaning"
	"github.com/catflap/catflap/handlers/system"
)

const rulesFile = "../../docs/alerts.yaml"

func TestTheExampleRulesPassPromtool(t *testing.T) {
	promtool, err := exec.LookPath("promtool")
	apptest.Need(t, "Prometheus's promtool", err)
	for command, file := range map[string]string{"check": rulesFile, "test": "testdata/alerts_test.yaml"} {
		output, err := exec.CommandContext(t.Context(), promtool, command, "rules", file).CombinedOutput()
		if err != nil {
			t.Errorf("promtool %s rules: %v\n%s", command, err, output)
		}
	}
}

func scrape(t *testing.T, app *apptest.App, headers []string, want ...string) string {
	t.Helper()
	text := app.Fetch(http.MethodGet, "/rnacos/metrics", "", headers...).Body
	for _, line := range want {
		if !strings.Contains(text, "\n"+line) {
			t.Errorf("the metrics lack %s", line)
		}
	}
	return text
}

func TestGaugesFollowTheState(t *testing.T) {
	peer := httptest.NewServer(upstreamtest.Handlers["stateless"]())
	defer peer.Close()
	app := apptest.Start(t)
	app.Apply(`
connections: [{name: crm, per: team, origins: ["` + peer.URL + `"], token: {}}]
upstreams: [{name: u, url: "` + peer.URL + `"}]
servers: [{uniqueKey: s, tools: [{upstream: u}]}]`)
	scrape(t, app, nil, `catflap_upstream_failing{namespace="",upstream="u"} 0`,
		`catflap_connection_sign_ins_needed{connection="crm",namespace="",per="team"} 0`,
		`catflap_backup_last_success_timestamp_seconds{location="folder"} 0`,
		`catflap_backup_interval_seconds 86400`, `catflap_state_unreadable 0`)

	peer.CloseClientConnections()
	peer.Close()
	app.Catalog.CheckUpstreams(t.Context(), 0)
	apptest.Check(t, app.Store.Write(t.Context(), func(tx *db.Tx) error {
		crm, err := tx.Connection("", "crm")
		if err != nil {
			return err
		}
		return tx.SaveConnectionGrant(&model.Grant{
			ConnectionID: crm.ID, ID: "g", Sealed: []byte{}, Origins: crm.Origins, Lapsed: true,
		})
	}))
	apptest.Do(app, agent.SaveModel{Model: new("e"), BaseURL: &peer.URL, Purpose: new("embedding")})
	apptest.Do(app, meaning.SetSearch{SearchDefinition: model.SearchDefinition{Model: "e"}})
	memory := []byte(`{"title":"t","content":"waits for a vector"}`)
	_, err := app.Ops.Call(t.Context(), app.Admin, "web_add_memory", memory)
	apptest.Check(t, err)
	apptest.Do(app, system.RunBackup{})
	apptest.Do(app, system.SetBackupSchedule{Enabled: new(false)})
	text := scrape(t, app, nil, `catflap_upstream_failing{namespace="",upstream="u"} 1`,
		`catflap_connection_sign_ins_needed{connection="crm",namespace="",per="team"} 1`,
		`catflap_backup_last_success_timestamp_seconds{location="folder"} 1.`, `catflap_backup_interval_seconds 0`)
	if !regexp.MustCompile(`catflap_embedding_pending{namespace=""} [1-9]`).MatchString(text) {
		t.Errorf("no backlog in:\n%s", text)
	}

	rules, err := os.ReadFile(rulesFile)
	apptest.Check(t, err)
	scrape(t, app, nil, regexp.MustCompile(`catflap_\w+`).FindAllString(string(rules), -1)...)

	app.Apply(`
namespace: other
servers: [{uniqueKey: other, keys: [{name: k, secret: a-key-of-another-namespace, scopes: [registry.read]}]}]`)
	text = scrape(t, app, []string{"Authorization", "Bearer a-key-of-another-namespace"}, "catflap_backup_failing")
	if strings.Contains(text, `namespace=""`) {
		t.Errorf("another namespace's key sees:\n%s", text)
	}
}

func TestAGaugeThatCannotBeReadLeavesTheRest(t *testing.T) {
	app := apptest.Start(t)
	apptest.Check(t, app.Store.Write(t.Context(), func(tx *db.Tx) error { return tx.SetSetting("backup_run", "{") }))
	scrape(t, app, nil, "catflap_state_unreadable 1", "catflap_write_queue")
}
