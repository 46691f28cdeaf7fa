package imports_test

import (
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
)

func TestOneBrokenFileOfAnyFormatLeavesTheOthers(t *testing.T) {
	app := apptest.Start(t)
	in := files("b.md", "fine",
		"bot/data/memories.json", `[{"id":"a"`,
		"bot/data/web/sessions.db", "SQLite format 3\x00cut",
		"bot/data/web/sessions.json", `{"s":{"id":"s","name":"Talk","messages":[{"role":"user","content":"hi"}]}}`,
		"cut.yaml", "openapi: 3.0.3\npaths: {",
		"whole.yaml", "openapi: 3.0.3\nservers: [{url: 'http://a.invalid'}]\npaths: {/a: {get: {operationId: a}}}",
		"rnacos_toolspec_export/0.yaml", "name: [",
		"rnacos_mcserver_export/0.yaml", rnacosFile(t, "shop.yaml"))
	_, err := apptest.Try(app, in)
	apptest.WantCode(t, err, model.InvalidInput, "bot/data/")

	in.SkipUnreadable = true
	for _, in.DryRun = range []bool{true, false} {
		wantReport(t, apptest.Do(app, in), "created document b", "created chat Talk", "created tool a",
			"created server whole", "skipped file bot/data/memories.json: it cannot be read",
			"skipped file bot/data/web/sessions.db: it cannot be read", "skipped file cut.yaml: it cannot be read",
			"skipped file rnacos_toolspec_export/0.yaml: it cannot be read",
			"skipped file rnacos_mcserver_export/0.yaml: it cannot be imported: tool spec")
	}

	in.Sources = files("data/memories.json", `[{"id":"a"`).Sources
	_, err = apptest.Try(app, in)
	apptest.WantCode(t, err, model.InvalidInput, "memories.json: the JSON is cut short")
}

func TestBrokenMCPSettingsLeaveTheOtherFiles(t *testing.T) {
	app := apptest.Start(t)
	broken := []string{
		"cut/mcp.json", `{"mcpServers": {"a": {"url": "http://a.invalid"`,
		"empty/mcp.json", `{"mcpServers": {}}`,
		"config.toml", "[mcp_servers.a]\nurl = ",
		"claude_desktop_config.json", `{"mcpServers": {"a": }}`,
	}
	in := files(append(broken, "b.md", "fine", "zed.json", `{"context_servers": {"b": {"url": "http://b.invalid"}}}`)...)
	in.Server = "team"
	_, err := apptest.Try(app, in)
	apptest.WantCode(t, err, model.InvalidInput, "config.toml: line 2")

	in.SkipUnreadable = true
	for _, in.DryRun = range []bool{true, false} {
		wantReport(t, apptest.Do(app, in), "created document b", "created upstream b", "created server team",
			"skipped file cut/mcp.json: it cannot be read", "skipped file empty/mcp.json: it cannot be read",
			"skipped file config.toml: it cannot be read", "skipped file claude_desktop_config.json: it cannot be read")
	}

	in.Sources = files(broken...).Sources
	_, err = apptest.Try(app, in)
	apptest.WantCode(t, err, model.InvalidInput, "config.toml: line 2")
}
