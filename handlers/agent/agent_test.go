package agent_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/agent/agenttest"
	"github.com/catflap/catflap/handlers/apptest"
)

// script plays steps as the administrator. A Want that is not JSON is "code: part of the message".
func script(t *testing.T, app *apptest.App, ids agenttest.IDs, steps ...[3]string) {
	t.Helper()
	for _, fields := range steps {
		step := agenttest.Step{Tool: fields[0], Arguments: fields[1], Want: fields[2]}
		output, err := app.Ops.Call(t.Context(), app.Admin, step.Tool, jsontext.Value(ids.Arguments(step, false)))
		code, text, _ := strings.Cut(step.Want, ": ")
		if step.Want[0] != '{' {
			apptest.WantCode(t, err, model.Code(code), text)
			continue
		}
		if err != nil {
			t.Fatalf("%s %s: %v", step.Tool, step.Arguments, err)
		}
		result, err := output.JSON()
		apptest.Check(t, err)
		ids.Check(t, step, string(result))
	}
}

func call(t *testing.T, app *apptest.App, tool, arguments, want string) {
	t.Helper()
	script(t, app, agenttest.IDs{}, [3]string{tool, arguments, want})
}

// breakWrites makes the database refuse new rows in a table.
func breakWrites(t *testing.T, app *apptest.App, table string) (restore func()) {
	driver := "sqlite"
	source := filepath.Join(app.DataDir, db.FileName) + "?_pragma=busy_timeout(30000)"
	breaking := `CREATE TRIGGER broken BEFORE INSERT ON ` + table + ` BEGIN SELECT raise(ABORT, 'broken'); END`
	mending := `DROP TRIGGER broken`
	if app.DatabaseURL != "" {
		driver = "pgx"
		source = app.DatabaseURL
		breaking = `ALTER TABLE ` + table + ` ADD CONSTRAINT broken CHECK (false) NOT VALID`
		mending = `ALTER TABLE ` + table + ` DROP CONSTRAINT broken`
	}
	raw, err := sql.Open(driver, source)
	apptest.Check(t, err)
	t.Cleanup(func() { _ = raw.Close() })
	_, err = raw.Exec(breaking)
	apptest.Check(t, err)
	return func() {
		_, err := raw.Exec(mending)
		apptest.Check(t, err)
	}
}

func TestRules(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	for name, steps := range map[string][][3]string{
		"inputs": {
			{
				"web_get_session", `{"session_id":"a/b"}`,
				`invalid_input: session_id → should match pattern '^[a-zA-Z0-9_-]{1,128}$'`,
			},
			{"web_create_session", `{"character_id":"nobody"}`, `not_found: character "nobody"`},
			{"web_create_session", `{"character_id":"","name":null}`, `{}`},
			{"web_create_world_book", `{"name":"b","character_ids":"nobody"}`, `not_found: character "nobody"`},
			{"web_create_world_book", `{"name":"b","character_ids":"a b"}`, `invalid_input: character_ids`},
			{"web_list_world_books", `{}`, `{"count":0,"total":0,"world_books":[]}`},
			{"web_create_character", `{"name":" "}`, `invalid_input: name → must not be empty`},
			{"web_create_character", `{"name":"c","tags":[1]}`, `invalid_input: tags`},
			{
				"web_add_memory", `{"title":"t","content":"` + strings.Repeat("x", 1<<20+1) + `"}`,
				`invalid_input: content → is longer than the limit of 1 MiB`,
			},
			{
				"web_add_knowledge", `{"title":"t","content":"` + strings.Repeat("x", 8<<20+1) + `"}`,
				`invalid_input: limit of 8 MiB`,
			},
			{"web_add_knowledge", `{"title":"t","content":"` + strings.Repeat("猫", 201) + `"}`, `{}`},
			{
				"web_list_knowledge", `{}`, `{"documents":[{"size":201,"preview":"` + strings.Repeat("猫", 200) +
					`..."}]}`,
			},
		},
		"updates": {
			{
				"web_create_character", `{"name":"c","description":"d","scenario":"s","rules":" a ,，b","tags":"t"}`,
				`{"character_id":"$c"}`,
			},
			{
				"web_update_character",
				`{"character_id":"$c","description":"","tags":[],"scenario":null,"if_revision":1}`, `{}`,
			},
			{
				"web_update_character", `{"character_id":"$c","name":"stale","if_revision":1}`,
				`conflict: changed by someone else`,
			},
			{"web_update_character", `{"character_id":"$c","name":""}`, `invalid_input: name → must not be empty`},
			{
				"web_get_character", `{"character_id":"$c"}`,
				`{"character":{"name":"c","description":"","scenario":"s","rules":["a","b"],"tags":[],"revision":2}}`,
			},
			{"web_update_character", `{"character_id":"$c","rules":""}`, `{}`},
			{"web_get_character", `{"character_id":"$c"}`, `{"character":{"rules":[]}}`},
			{"agent_set_avatar", `{"character_id":"$c","image":"PHN2Zz4="}`, `invalid_input: image → should be a PNG`},
			{"agent_set_avatar", `{"character_id":"$c","image":"R0lGODlh"}`, `{}`},
			{"agent_get_avatar", `{"character_id":"$c"}`, `{"media_type":"image/gif","image":"R0lGODlh"}`},
			{"web_list_characters", `{}`, `{"characters":[{"has_avatar":true}]}`},
		},
		"deleting-a-character": {
			{"web_create_character", `{"name":"a"}`, `{"character_id":"$a"}`},
			{"web_create_character", `{"name":"b"}`, `{"character_id":"$b"}`},
			{"web_create_session", `{"character_id":"$a","first_message":"hello"}`, `{}`},
			{"web_create_world_book", `{"name":"sole","character_ids":"$a,$a"}`, `{}`},
			{"web_create_world_book", `{"name":"shared","character_ids":["$b","$a"]}`, `{}`},
			{"web_create_world_book", `{"name":"global"}`, `{}`},
			{
				"web_get_character", `{"character_id":"$a"}`,
				`{"used_by":{"sessions":1,"world_books":2,"sole_world_books":1}}`,
			},
			{"web_delete_character", `{"character_id":"$a"}`, `{}`},
			{"web_list_sessions", `{}`, `{"sessions":[{"character_id":"","sender_name":"a","message_count":1}]}`},
			{
				"web_list_world_books", `{}`,
				`{"world_books":[{"enabled":false,"character_ids":[]},{"enabled":true,"character_ids":["$b"]},{"enabled":true}]}`,
			},
			{"agent_get_holdings", `{}`, `{"characters":1,"sessions":1,"world_books":3,"memories":0}`},
		},
		"paging": {
			{"web_create_session", `{"name":"100%","tags":"cat"}`, `{"session_id":"$s"}`},
			{"web_create_session", `{"name":"two","tags":"cats"}`, `{}`},
			{"web_create_session", `{"name":"three"}`, `{}`},
			{"web_update_session", `{"session_id":"$s","archived":true}`, `{}`},
			{
				"web_list_sessions", `{"limit":1,"offset":1}`,
				`{"count":1,"total":3,"next_offset":2,"sessions":[{"name":"two"}]}`,
			},
			{"web_list_sessions", `{"offset":9}`, `{"count":0,"total":3,"next_offset":null}`},
			{
				"web_list_sessions", `{"archived":false,"newest_first":true,"limit":1}`,
				`{"total":2,"sessions":[{"name":"three"}]}`,
			},
			{"web_list_sessions", `{"contains":"%"}`, `{"total":1}`},
			{"web_list_sessions", `{"tag":"cat"}`, `{"total":1}`},
			{"web_send_message", `{"session_id":"$s","content":"one"}`, `{}`},
			{"web_send_message", `{"session_id":"$s","content":"hidden","role":"system"}`, `{}`},
			{"web_send_message", `{"session_id":"$s","content":"two","role":"assistant"}`, `{"message_id":"$m"}`},
			{
				"web_get_messages", `{"session_id":"$s"}`,
				`{"total":2,"messages":[{"content":"one","sender":"mcp_user"},{"content":"two","sender":""}]}`,
			},
			{
				"web_get_messages", `{"session_id":"$s","limit":1,"offset":1}`,
				`{"next_offset":null,"messages":[{"content":"one"}]}`,
			},
			{
				"web_get_messages", `{"session_id":"$s","before":"$m","include_system":true}`,
				`{"messages":[{"content":"one"},{"content":"hidden"}]}`,
			},
			{"web_delete_message", `{"session_id":"$s","message_id":"$m"}`, `{}`},
			{"web_get_messages", `{"session_id":"$s"}`, `{"total":1,"count":1}`},
		},
		"the-index-follows-the-rows": {
			{"web_create_session", `{"first_message":"alpha"}`, `{"session_id":"$s"}`},
			{"web_create_session", `{"first_message":"alpha"}`, `{"session_id":"$other"}`},
			{"web_send_message", `{"session_id":"$s","content":"beta"}`, `{"message_id":"$m"}`},
			{"web_update_message", `{"session_id":"$s","message_id":"$m","content":"gamma"}`, `{}`},
			{"web_update_message", `{"session_id":"$other","message_id":"$m","content":"x"}`, `not_found: message`},
			{"web_search_messages", `{"query":"beta"}`, `{"results":[]}`},
			{"web_search_messages", `{"query":"alpha gamma","session_id":"$s"}`, `{"count":2}`},
			{"web_delete_session", `{"session_id":"$s"}`, `{}`},
			{"web_search_messages", `{"query":"alpha gamma"}`, `{"results":[{"session_id":"$other"}]}`},
			{
				"web_add_memory", `{"title":"note","content":"用户喜欢猫，重跑build后正常","target_id":"a"}`,
				`{"memory_id":"$memory"}`,
			},
			{"web_update_memory", `{"memory_id":"$memory","target_id":"b"}`, `{}`},
			{"web_search_memories", `{"query":"build","target_id":"a"}`, `{"count":0}`},
			{"web_search_memories", `{"query":"喜欢","target_id":"b"}`, `{"count":1}`},
			{"web_search_memories", `{"query":"喜欢","mem_type":"short"}`, `{"count":0}`},
			{"web_delete_memory", `{"memory_id":"$memory"}`, `{}`},
			{"web_search_memories", `{"query":"build"}`, `{"count":0}`},
			{"web_add_knowledge", `{"title":"old","content":"body"}`, `{"doc_id":"$d"}`},
			{"web_update_knowledge", `{"doc_id":"$d","title":"fresh"}`, `{}`},
			{"web_search_knowledge", `{"query":"old"}`, `{"count":0}`},
			{"web_search_knowledge", `{"query":"body"}`, `{"results":[{"title":"fresh"}]}`},
			{"web_delete_knowledge", `{"doc_id":"$d"}`, `{}`},
			{"web_search_knowledge", `{"query":"fresh body"}`, `{"count":0}`},
		},
		"models": {
			{"web_save_ai_model", `{"name":"n"}`, `invalid_input: model → must not be empty`},
			{"web_save_ai_model", `{"model":"a","api_key":"********"}`, `invalid_input: no key is stored`},
			{
				"web_save_ai_model", `{"model":"a","base_url":"https://u:p@one.example"}`,
				`invalid_input: holds a credential`,
			},
			{
				"web_save_ai_model", `{"model":"a","base_url":"https://one.example/v1","api_key":"k"}`,
				`{"model_id":"$a"}`,
			},
			{"web_save_ai_model", `{"model":"a"}`, `conflict: already called "a"`},
			{"web_save_ai_model", `{"model":"b"}`, `{}`},
			{"web_save_ai_model", `{"model":"off","priority":1,"enabled":false}`, `{}`},
			{"web_save_ai_model", `{"model":"eye","purpose":"vision"}`, `{}`},
			{"web_get_active_models", `{}`, `{"active_models":{"chat":{"name":"a"},"vision":{"name":"eye"}}}`},
			{
				"web_save_ai_model", `{"model_id":"$a","base_url":"https://two.example/v1"}`,
				`invalid_input: api_key → was stored for another host`,
			},
			{
				"web_save_ai_model", `{"model_id":"$a","base_url":"http://one.example/v1","api_key":"********"}`,
				`invalid_input: another host`,
			},
			{
				"web_save_ai_model",
				`{"model_id":"$a","base_url":"https://one.example/v2","api_key":"********","priority":11}`, `{}`,
			},
			{"web_get_active_models", `{}`, `{"active_models":{"chat":{"name":"b"}}}`},
			{"web_list_ai_models", `{"limit":2}`, `{"total":4,"models":[{"api_key":"********"},{"api_key":""}]}`},
		},
		"usage": {
			{
				"web_get_token_usage", `{"model_name":"none"}`,
				`{"usage":{"input_tokens":0,"output_tokens":0,"requests":0}}`,
			},
			{"web_get_token_usage", `{}`, `{"total":{"total_tokens":0},"by_model":{}}`},
			{"web_record_token_usage", `{"model_name":"m","day":"2030-02-30"}`, `invalid_input: day`},
			{"web_record_token_usage", `{"model_name":"m","day":"2030-01-01","input_tokens":5,"cost":2}`, `{}`},
			{"web_record_token_usage", `{"model_name":"m","day":"2030-01-01"}`, `{}`},
			{"web_record_token_usage", `{"model_name":"m","day":"2030-01-02","output_tokens":7}`, `{}`},
			{
				"web_get_token_usage", `{"last_day":"2030-01-01","by_day":true}`,
				`{"days":[{"total_tokens":5,"requests":2,"unknown_requests":1,"cost":2}]}`,
			},
			{"web_get_token_usage", `{}`, `{"total":{"total_tokens":12,"requests":3}}`},
		},
	} {
		t.Run(name, func(t *testing.T) { script(t, app.In(name), agenttest.IDs{}, steps...) })
	}
}

func TestOnlyShortMemoriesExpire(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	for id, kind := range map[string]model.MemoryType{"short": model.ShortTerm, "long": model.LongTerm} {
		apptest.Check(t, app.Store.Write(t.Context(), func(tx *db.Tx) error {
			return tx.SaveMemory(&model.Memory{
				Record: model.Record{
					ID: id, CreatedAt: model.Now().AddDays(-8),
				}, Title: "cats", Type: kind, ExpireDays: 7,
			})
		}))
	}
	script(t, app, agenttest.IDs{}, [][3]string{
		{"web_list_memories", `{"limit":1}`, `{"total":1,"memories":[{"id":"long"}]}`},
		{"web_list_memories", `{"include_expired":true,"limit":1}`, `{"total":2}`},
		{"web_search_memories", `{"query":"cat"}`, `{"results":[{"id":"long"}]}`},
		{"web_build_context", `{"message":"cat"}`, `{"pieces":[{"id":"long"}]}`},
		{"web_update_memory", `{"memory_id":"long","mem_type":"short"}`, `{}`},
		{"web_list_memories", `{"mem_type":"short"}`, `{"memories":[{"id":"long","expires_at":"TIME"}]}`},
		{"web_update_memory", `{"memory_id":"short","expire_days":0}`, `{}`},
		{"web_list_memories", `{}`, `{"total":2}`},
	}...)
}

func TestAnEditKeepsWhatWasImported(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	record := model.Record{
		ID: "kept", CreatedAt: 1000, UpdatedAt: 2000, Extra: jsontext.Value(`{"z":1, "a":9007199254740993}`),
	}
	book := model.WorldBook{Record: record, Name: "b", Enabled: true}
	entry := model.NewEntry()
	entry.Record = record
	entry.Type = "faction"
	entry.Keywords = []string{`/(?<=a)b/`}
	for range 2 {
		apptest.Check(t, app.Store.Write(t.Context(), func(tx *db.Tx) error {
			if err := tx.SaveWorldBook(&book); err != nil {
				return err
			}
			return tx.SaveEntry(&book, &entry)
		}))
	}
	script(t, app, agenttest.IDs{}, [][3]string{
		{
			"web_list_world_books", `{}`, `{"world_books":[{"entry_count":1,"created_at":"1970-01-01T00:00:01Z",` +
				`"updated_at":"1970-01-01T00:00:02Z"}]}`,
		},
		{
			"web_update_world_book_entry",
			`{"book_id":"kept","entry_id":"kept","entry_type":"faction","content":"new"}`, `{}`,
		},
		{
			"web_update_world_book_entry", `{"book_id":"kept","entry_id":"kept","entry_type":"other"}`,
			`invalid_input: entry_type`,
		},
		{
			"web_add_world_book_entry", `{"book_id":"kept","content":"c","keywords":"/(?<=a)b/"}`,
			`invalid_input: keywords → /(?<=a)b/ is not a regular expression`,
		},
		{"web_build_context", `{"message":"ab"}`, `{"pieces":[],"omitted":[{"id":"kept","cause":"bad_pattern"}]}`},
	}...)
	got := apptest.Do(app, agent.GetEntry{
		EntryRef: agent.EntryRef{EntryID: "kept", BookRef: agent.BookRef{BookID: "kept"}},
	}).Entry
	if string(got.Extra) != string(record.Extra) {
		t.Errorf("the entry's extra fields are now %s", got.Extra)
	}
}

func TestModelKeysAreSealedAndListedWhenLost(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	id := apptest.Do(app, agent.SaveModel{Model: new("m"), APIKey: new("sk-purr")}).ModelID
	saved := apptest.Do(app, agent.GetModel{ModelRef: agent.ModelRef{ModelID: id}}).Model
	key, err := app.Store.RevealKey(&saved)
	if key != "sk-purr" || err != nil || strings.Contains(string(saved.APIKey), key) {
		t.Errorf("the key reads %q (%v), and is stored as %q", key, err, []byte(saved.APIKey))
	}
	apptest.Check(t, os.Remove(filepath.Join(app.DataDir, db.KeyFileName)))
	lost, err := apptest.StartWith(t, apptest.Options{DataDir: app.DataDir}).Store.UnreadableCredentials(t.Context())
	if fmt.Sprint(lost) != "[{ model m}]" || err != nil {
		t.Errorf("unreadable: %v, %v", lost, err)
	}
}
