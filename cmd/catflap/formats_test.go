package main

import (
	"bytes"
	"compress/gzip"
	"database/sql"
	"encoding/base64"
	"flag"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/pgtest"
	"github.com/catflap/catflap/handlers/agent/agenttest"
	"github.com/catflap/catflap/handlers/apptest"
)

const (
	formatsDir     = "testdata/formats"
	formatPassword = "a password for old data"
)

var recordFormat = flag.String("record-format", "",
	"save a database with every entity in it as this `version`'s, for later ones to open")

// ineffectiveConfirm is what 0.1.0 exported for a disabled tool that only reads. It meant nothing then, and
// would make the tool need confirming now, so the upgrade drops it.
var ineffectiveConfirm = regexp.MustCompile(`("tool": "web_list_memories",\s*"enabled": false),\s*"needsConfirm": true`)

// reading is an operation, and what it answered in the version that wrote the database.
type reading struct {
	Operation string         `json:"operation"`
	Arguments jsontext.Value `json:"arguments"`
	Result    jsontext.Value `json:"result"`
}

// passingTables hold what expires, or only work that is under way.
var passingTables = []string{
	"nodes", "setup_links", "sign_ins", "replies", "rate_limits", "imports", "import_slices", "connection_sign_ins",
	"search_outdated", "search_unlabelled",
}

// openers are the ways in which a recorded version's data reaches this one.
var openers = map[string]func(t *testing.T, version string) *installation{
	"SQLite in place": func(t *testing.T, version string) *installation {
		catflap := install(t, tokenVariable)
		apptest.Check(t, os.Mkdir(catflap.dir, 0o700))
		apptest.Check(t, os.WriteFile(filepath.Join(catflap.dir, db.FileName), gunzip(t, version+".db.gz"), 0o600))
		catflap.run("secret-key", "recover")
		return catflap
	},
	"PostgreSQL in place": func(t *testing.T, version string) *installation {
		address := pgtest.Start(t).NewDatabase(t)
		database, err := sql.Open("pgx", address)
		apptest.Check(t, err)
		defer database.Close()
		_, err = database.ExecContext(t.Context(), string(gunzip(t, version+".sql.gz")))
		apptest.Check(t, err)
		catflap := install(t, tokenVariable, "CATFLAP_DATABASE="+address)
		catflap.run("secret-key", "recover")
		return catflap
	},
	"restored to SQLite": func(t *testing.T, version string) *installation {
		return install(t, tokenVariable).restoreOld(gunzip(t, version+".db.gz"))
	},
	"restored to PostgreSQL": func(t *testing.T, version string) *installation {
		catflap := install(t, tokenVariable, "CATFLAP_DATABASE="+pgtest.Start(t).NewDatabase(t))
		return catflap.restoreOld(gunzip(t, version+".db.gz"))
	},
}

func (i *installation) restoreOld(backup []byte) *installation {
	wantText(i.t, i.run("restore", i.file("old.db", string(backup))), "the secret key came from the backup token")
	return i
}

func gunzip(t *testing.T, path string) []byte {
	packed, err := os.ReadFile(path)
	apptest.Check(t, err)
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	apptest.Check(t, err)
	content, err := io.ReadAll(unpacked)
	apptest.Check(t, err)
	return content
}

func TestEveryReleasedFormatOpensWhole(t *testing.T) {
	t.Parallel()
	databases, _ := filepath.Glob(formatsDir + "/*.db.gz")
	if len(databases) == 0 {
		t.Fatal("there is no database in " + formatsDir)
	}
	for _, path := range databases {
		version := strings.TrimSuffix(path, ".db.gz")
		for name, open := range openers {
			t.Run(filepath.Base(version)+" "+name, func(t *testing.T) {
				t.Parallel()
				wantWhole(t, joinTeam(open(t, version)), version)
			})
		}
	}
}

func wantWhole(t *testing.T, catflap *team, version string) {
	before := countRows(t, catflap.file("old.db", string(gunzip(t, version+".db.gz"))))
	for table, rows := range countRows(t, catflap.file("new.db", catflap.run("backup", "-"))) {
		// An upgrade may build an index anew, and the searches below check that.
		if rows < before[table] && (table == "search_vectors" || !strings.HasPrefix(table, "search_")) {
			t.Errorf("%s has %d of its %d rows", table, rows, before[table])
		}
	}
	recorded, err := os.ReadFile(version + ".json")
	apptest.Check(t, err)
	var readings []reading
	apptest.Check(t, json.Unmarshal(ineffectiveConfirm.ReplaceAll(recorded, []byte("$1")), &readings))
	for _, old := range readings {
		agenttest.IDs{}.Check(t, agenttest.Step{Tool: old.Operation, Want: string(old.Result)},
			catflap.run("call", old.Operation, string(old.Arguments)))
	}
	catflap.run("secret-key", "check")
	catflap.run("call", "account_sign_in", `{"name":"admin","password":"`+formatPassword+`"}`)
	wantText(t, catflap.run("call", "web_search_knowledge", `{"query":"灯塔"}`), "Harbour guide")
	wantText(t, catflap.run("call", "web_search_messages", `{"query":"tides"}`), "When is high tide?")
	found := catflap.run("call", "web_search_knowledge", `{"query":"obsolete"}`)
	if strings.Contains(found, "Draft") {
		t.Errorf("a deleted document is found: %s", found)
	}
	if before["connections"] > 0 {
		useTheTeam(t, catflap)
	}
}

// TestRecordFormat is run once for each release that adds a migration. It needs PostgreSQL, with pg_dump:
//
//	go test ./cmd/catflap -run TestRecordFormat -record-format VERSION
func TestRecordFormat(t *testing.T) {
	if *recordFormat == "" {
		t.Skip("needs -record-format")
	}
	catflap := install(t, tokenVariable, "RNACOS_INIT_ADMIN_USERNAME=admin", "RNACOS_INIT_ADMIN_PASSWORD="+
		formatPassword)
	catflap.serve().stop(os.Interrupt)
	var readings []reading
	for _, read := range slices.Concat(storeOneOfEverything(t, catflap), storeATeam(catflap)) {
		result := catflap.run("call", read[0], read[1])
		readings = append(readings, reading{read[0], jsontext.Value(read[1]), jsontext.Value(result)})
	}
	database := []byte(catflap.run("backup", "-"))
	for table, rows := range countRows(t, catflap.file("new.db", string(database))) {
		if rows == 0 {
			t.Errorf("nothing is stored in %s", table)
		}
	}
	address := pgtest.Start(t).NewDatabase(t)
	install(t, tokenVariable, "CATFLAP_DATABASE="+address).restoreOld(database)
	dump, err := exec.CommandContext(t.Context(), "pg_dump", "--inserts", "--no-owner", "--no-acl", address).Output()
	apptest.Check(t, err)
	recorded, err := json.Marshal(readings, jsontext.WithIndent(" "))
	apptest.Check(t, err)
	if t.Failed() {
		return
	}

	version := filepath.Join(formatsDir, *recordFormat)
	writeGzip(t, version+".db.gz", database)
	writeGzip(t, version+".sql.gz", psqlCommand.ReplaceAll(dump, nil))
	apptest.Check(t, os.WriteFile(version+".json", append(recorded, '\n'), 0o644))
}

// psqlCommand is a line of a dump that is not SQL.
var psqlCommand = regexp.MustCompile(`(?m)^\\(un)?restrict .*$`)

func writeGzip(t *testing.T, path string, content []byte) {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write(content) // Close reports any failure.
	apptest.Check(t, packer.Close())
	apptest.Check(t, os.WriteFile(path, packed.Bytes(), 0o644))
}

// countRows leaves out passingTables.
func countRows(t *testing.T, path string) map[string]int {
	database, err := sql.Open("sqlite", path)
	apptest.Check(t, err)
	defer database.Close()
	var tables string
	apptest.Check(t, database.QueryRow(`SELECT group_concat(name) FROM sqlite_schema WHERE type = 'table'`).Scan(
		&tables))
	counts := map[string]int{}
	for table := range strings.SplitSeq(tables, ",") {
		var rows int
		apptest.Check(t, database.QueryRow(`SELECT count(*) FROM `+table).Scan(&rows))
		if !slices.Contains(passingTables, table) {
			counts[table] = rows
		}
	}
	return counts
}

// storeOneOfEverything returns the operations, with their arguments, that read it all back.
func storeOneOfEverything(t *testing.T, catflap *installation) [][2]string {
	catflap.env = append(catflap.env, teamProxy(t))
	catflap.apply(`
nacos: {url: "http://nacos.invalid", username: reader, password: nacos-secret}
services: [{name: billing, addresses: ["billing.invalid:8080 weight=3"]}]
upstreams: [{name: tracker, url: "http://tracker.invalid/mcp", headers: {Authorization: Bearer upstream-secret}}]
toolSpecs: [{name: order, description: 查询订单, inputSchema: {type: object, properties: {id: {type: integer, maximum: 9007199254740993}}}}]
servers:
  - uniqueKey: shop
    name: Shop
    oauth: {issuer: "https://login.invalid", scopes: {tools.call: "mcp:tools"}}
    keys: [{name: ci, secret: an-old-key-0123456789, scopes: [tools.call, web.read], ratePerMinute: 60}]
    tools:
      - {toolName: order, routeRule: {url: "/orders/{{id}}", serviceName: billing, additionHeaders: {X-Key: route-secret}}}
      - {builtin: "web_list_*"}
      - {upstream: tracker, prefix: tracker_}
    switches: [{tool: web_list_memories, enabled: false}]
`)

	add := func(operation, idField, arguments string, values ...any) string {
		stdout, stderr, err := catflap.try(fmt.Sprintf(arguments, values...), "call", operation, "-")
		if err != nil {
			t.Fatal(operation, stderr)
		}
		return gjson.Get(stdout, idField).Str
	}
	var avatar bytes.Buffer
	apptest.Check(t, png.Encode(&avatar, image.NewGray(image.Rect(0, 0, 2, 2))))
	character := add("web_create_character", "character_id",
		`{"name":"守塔人","description":"Keeps the light.","rules":["a, b","c"],"first_message":"Hello."}`)
	add("agent_set_avatar", "", `{"character_id":%q,"image":%q}`, character,
		base64.StdEncoding.EncodeToString(avatar.Bytes()))
	book := add("web_create_world_book", "book_id", `{"name":"Coast","character_ids":[%q]}`, character)
	add("web_add_world_book_entry", "", `{"book_id":%q,"content":"The lamp burns oil.","keywords":["lamp","灯"]}`, book)
	session := add("web_create_session", "session_id", `{"character_id":%q}`, character)
	add("web_send_message", "", `{"session_id":%q,"content":"When is high tide?\r\n"}`, session)
	add("web_add_memory", "", `{"title":"Boat","content":"Sails a red boat.","target_id":"visitor","mem_type":"long"}`)
	add("web_save_ai_model", "",
		`{"name":"local","model":"small","base_url":"https://models.invalid/v1","api_key":"model-secret"}`)
	add("web_record_token_usage", "", `{"model_name":"local","input_tokens":7,"output_tokens":3,"day":"2026-01-31"}`)
	add("registry_save_namespace", "", `{"name":"other"}`)
	guide := add("web_add_knowledge", "doc_id", `{"title":"Harbour guide","content":"灯塔在港口北面。"}`)
	// Long enough to move what came before into a segment of the index, from which it is then deleted.
	var filler strings.Builder
	for n := range 200_000 {
		fmt.Fprintf(&filler, "obsolete%d ", n%200)
	}
	add("web_delete_knowledge", "", `{"doc_id":%q}`, add("web_add_knowledge", "doc_id",
		`{"title":"Draft","content":%q}`, filler.String()))

	return [][2]string{
		{"registry_export", `{}`}, {"registry_list_keys", `{"server":"shop"}`}, {"registry_list_namespaces", `{}`},
		{"registry_list_audit", `{"operation":"web_send_message"}`}, {"account_list_users", `{}`},
		{
			"web_get_character", `{"character_id":"` + character + `"}`,
		}, {"agent_get_avatar", `{"character_id":"` + character + `"}`},
		{"web_get_world_book", `{"book_id":"` + book + `"}`}, {"web_get_session", `{"session_id":"` + session + `"}`},
		{"web_get_messages", `{"session_id":"` + session + `"}`}, {"web_list_memories", `{}`},
		{"web_get_knowledge", `{"doc_id":"` + guide + `"}`}, {"web_list_ai_models", `{}`},
		{"web_get_token_usage", `{"model_name":"local"}`},
	}
}
