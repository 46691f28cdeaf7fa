package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/formats/yamljson"
)

const depotConfig = `id: depot
namespace: team
toolSpecs: [{name: ping, description: Old words, inputSchema: {type: object, properties: {n: {type: string}}}}]
servers:
  - uniqueKey: depot
    keys: [{name: ci, secret: "${CI_KEY}"}]
    tools:
      - {toolName: ping, routeRule: {url: "${API}/ping?token=${TOKEN}", additionHeaders: {X-Key: "${TOKEN}"}}}
      - openapi: depot.yaml
        baseUrl: https://depot.example/v3?sig=hush-query
        headers: {X-Version: 2}
        credentials: {key: {token: hush-literal}, staff: {username: ann, password: "${TOKEN}"}}
  - {uniqueKey: spare, tools: [{builtin: "web_*"}]}
`

var depotVariables = []string{"CI_KEY=hush-key", "API=https://api.example", "TOKEN=hush-token"}

// depotFile writes a configuration beside the depot's document, with pairs of texts replaced.
func (i *installation) depotFile(replaced ...string) string {
	document, err := os.ReadFile(depotDocument)
	apptest.Check(i.t, err)
	path := filepath.Join(filepath.Dir(i.file("depot.yaml", string(document))), "catflap.yaml")
	apptest.Check(i.t, os.WriteFile(path, []byte(strings.NewReplacer(replaced...).Replace(depotConfig)), 0o600))
	return path
}

// differs returns the report of a check that must exit 2.
func (i *installation) differs(args ...string) string {
	i.t.Helper()
	stdout, stderr, err := i.try("", append([]string{"apply", "--check"}, args...)...)
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok || exit.ExitCode() != 2 {
		i.t.Errorf("the check gave %v:\n%s%s", err, stdout, stderr)
	}
	return stdout
}

func wantNoText(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, part := range unwanted {
		if strings.Contains(text, part) {
			t.Errorf("found %q in:\n%s", part, text)
		}
	}
}

func TestACheckShowsOnlyWhatDiffers(t *testing.T) {
	t.Parallel()
	i := install(t, depotVariables...)
	wantNoText(t, i.differs(i.depotFile()), "hush")
	i.run("apply", i.depotFile())
	wantNoText(t, i.run("apply", "--check", i.depotFile()), "listParcels", "@@")
	wantText(t, i.run("apply", "--check", "--verbose", i.depotFile()), "depot/listParcels")

	report := i.differs(i.depotFile("Old words", "New words", "n: {type: string}", "n: {type: number}",
		`X-Key: "${TOKEN}"`, "X-Key: hush-new"))
	for _, want := range []string{
		"- description: Old words\n+ description: New words\n", "+       type: number\n", "~ secrets: ********", "2 changed, ",
	} {
		wantText(t, report, want)
	}
	wantNoText(t, report, "hush", "listParcels")

	i.run("--namespace", "team", "call", "registry_update_server", `{"server":"spare","description":"by hand"}`)
	wantText(t, i.differs(i.depotFile()), "- description: by hand")
	i.fail("edited outside", "apply", i.depotFile())
	i.fail("--namespace has no effect on catflap user list", "--namespace", "team", "user", "list")
	i.fail("given twice", "--namespace", "team", "key", "list", "depot", "--namespace", "other")
}

func TestARemoteApplyHasOnlyItsKey(t *testing.T) {
	t.Parallel()
	host := install(t)
	host.apply("{namespace: team, servers: [{uniqueKey: ops}]}")
	key := func(name string, flags ...string) string {
		return "CATFLAP_KEY=" + host.run(append([]string{"--namespace", "team", "key", "create", "ops", name}, flags...)...)
	}
	admin, writer := key("admin", "--scope", "admin"), key("writer", "--scope", "registry.write")
	narrow := key("narrow", "--scope", "admin", "--read-only")
	url := "CATFLAP_URL=" + host.serve().URL
	as := func(key string) *installation { return install(t, append([]string{url, key}, depotVariables...)...) }
	ci := as(admin)
	file := ci.depotFile()

	as("CATFLAP_KEY=").fail("CATFLAP_KEY", "apply", file)
	as("CATFLAP_KEY=wrong").fail("admin scope", "apply", file)
	as(writer).fail("admin scope", "apply", file)
	as(narrow).fail("not allowed to call registry_apply", "apply", file)
	ci.fail("another namespace", "apply", ci.depotFile("namespace: team", "namespace: other"))
	ci.fail("only on the command line", "apply", ci.file("c.yaml", "upstreams: [{name: u, command: [absent-program]}]"))
	ci.fail("line 8: servers.0.tools.0.toolName → tool spec", "apply", ci.depotFile("toolName: ping", "toolName: pong"))

	ci.differs(file)
	ci.run("apply", file)
	ci.run("apply", file, "--check")
	exported := ci.run("export")
	wantText(t, exported, "pinned:")
	ci.run("apply", "--check", ci.file("export.yaml", exported))
	shorter := ci.depotFile(`  - {uniqueKey: spare, tools: [{builtin: "web_*"}]}`, "")
	wantText(t, ci.run("apply", shorter), "spare: the file no longer names it")
	wantText(t, ci.run("apply", shorter, "--prune"), "1 removed")
	host.fail("was not found", "--namespace", "team", "key", "list", "spare")

	if _, err := os.Stat(ci.dir); err == nil {
		t.Error("the caller got a data folder")
	}
}

func TestValidateNeedsNoDataAndNoSecrets(t *testing.T) {
	t.Parallel()
	i := install(t)
	wantText(t, i.run("validate", i.depotFile()), "is valid")
	i.run("validate", i.file("people.yaml", `
search: {model: embedder}
connections: [{name: git, per: person, origins: ["https://git.example"], token: {header: Authorization}}]
upstreams: [{name: u, url: "https://${HOST}:${PORT}/mcp", tls: {certificate: "${CERT}", key: "${KEY}"}}]
toolSpecs: [{name: me}]
servers:
  - uniqueKey: s
    access: [{user: ann}]
    keys: [{name: k, user: ann, secret: "********"}, {name: k, user: bob, secret: "********"}]
    tools:
      - {upstream: u}
      - {openapi: "${GIT}/swagger.json"}
      - {toolName: me, routeRule: {url: "${GIT}/user", connection: git}}`))
	for want, replaced := range map[string][]string{
		"line 6: servers.0.kees":             {"keys:", "kees:"},
		"line 8: servers.0.tools.0.toolName": {"toolName: ping", "toolName: pong"},
		"cannot be read":                     {"openapi: depot.yaml", "openapi: gone.yaml"},
		"is listed twice":                    {"uniqueKey: spare", "uniqueKey: depot"},
		"seems to name a variable":           {"${CI_KEY}", "$CI_KEY"},
	} {
		i.fail(want, "validate", i.depotFile(replaced...))
	}
	if _, err := os.Stat(i.dir); err == nil {
		t.Error("it made a data folder")
	}
}

func TestTheSchemaDescribesTheFile(t *testing.T) {
	t.Parallel()
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(install(t).run("schema")))
	apptest.Check(t, err)
	compiler := jsonschema.NewCompiler()
	apptest.Check(t, compiler.AddResource("catflap.json", document))
	schema, err := compiler.Compile("catflap.json")
	apptest.Check(t, err)
	for text, valid := range map[string]bool{
		depotConfig: true,
		strings.Replace(depotConfig, "baseUrl", "baseURL", 1):     false,
		strings.Replace(depotConfig, "routeRule", "routeRole", 1): false,
		"servers: [{name: no key}]":                               false,
	} {
		parsed, err := yamljson.Parse([]byte(text))
		apptest.Check(t, err)
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(string(parsed.JSON)))
		apptest.Check(t, err)
		if err := schema.Validate(value); (err == nil) != valid {
			t.Errorf("got %v for:\n%s", err, text)
		}
	}
}
