package imports_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fernet/fernet-go"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/formats/tavern"
	"github.com/catflap/catflap/handlers/imports"
)

func TestNekoBotInTheDocumentedLayout(t *testing.T) {
	app := apptest.Start(t)
	in := files(
		"data/sessions.json", `{"s-1":{"name":"测试","character_id":"char-001","created_at":"2026-06-01T10:00:00+08:00",
			"messages":[{"role":"system","content":"Be kind"},{"id":"m1","role":"user","content":"Hi \ud83d"}]},"会话":{"character_id":"gone"}}`,
		"data/memories.json", `[{"id":"mem-001","title":"Cats","content":"Likes them","target_id":"会话"}]`,
		"data/ai_models.json", `[{"id":"model-001","name":"Small","api_key":"sk-private","priority":10}]`,
		"data/character/profiles/char-001.json", `{"id":"char-001","name":"小助手","personality":"p","first_message":"Hello","rules":["a, b"]}`,
		"data/character/world_books/book-001.json", `{"name":"Realm","character_ids":["char-001"],"entries":[{"id":"e","keywords":["k"],"content":"c","priority":5}]}`,
		"data/knowledge/documents/doc-001.json", `{"id":"doc-001","title":"API","content":"Text","tags":"a，b"}`,
		"data/token_stats.json", `{"small":{"input_tokens":10,"output_tokens":5,"requests":2}}`,
		"handbook/a.md", "# Handbook",
	)
	wantReport(t, apptest.Do(app, in), "created chat 测试", "created chat 会话: its id 会话 became 23f6dbdef83c; it is not bound to gone", "created memory Cats", "created model Small",
		"created character 小助手", "created world book Realm", "created document API", "created usage small", "created document Handbook")
	again := apptest.Do(app, in)
	equal(t, "unchanged and all", []int{again.Unchanged, len(again.Changes)}, []int{9, 9})

	chat, list := get(t, app, (*db.Tx).Session, "s-1"), get(t, app, messages, "s-1")
	equal(t, "the chat", encoded(t, []any{chat.CharacterID, chat.SystemPrompt, chat.CreatedAt, chat.MessageCount, list[1].ID, list[1].Content}),
		`["char-001","Be kind","2026-06-01T02:00:00Z",1,"m1","Hi �"]`)
	equal(t, "the target's name", get(t, app, (*db.Tx).Session, get(t, app, (*db.Tx).Memory, "mem-001").TargetID).Name, "会话")
	equal(t, "the rules", get(t, app, (*db.Tx).Character, "char-001").Rules, []string{"a, b"})
	equal(t, "the priority", get(t, app, entries, "book-001")[0].Priority, 5)
	equal(t, "the tags", get(t, app, (*db.Tx).Document, "doc-001").Tags, []string{"a", "b"})

	card, err := tavern.ReadCard(apptest.Do(app, imports.ExportCharacter{CharacterID: "char-001"}).JSON)
	apptest.Check(t, err)
	equal(t, "its card", encoded(t, []any{card.FirstMessage, card.Rules, card.Book.Name, card.Book.Entries[0].Priority}), `["Hello",["a, b"],"Realm",5]`)
}

func sessionDatabase(t *testing.T, statements string) string {
	path := filepath.Join(t.TempDir(), "sessions.db")
	pool, err := sql.Open("sqlite", path)
	apptest.Check(t, err)
	_, err = pool.Exec(statements)
	apptest.Check(t, err)
	apptest.Check(t, pool.Close())
	content, err := os.ReadFile(path)
	apptest.Check(t, err)
	return string(content)
}

func TestNekoBotInItsRealLayout(t *testing.T) {
	app := apptest.Start(t)
	var key fernet.Key
	apptest.Check(t, key.Generate())
	payload, err := fernet.EncryptAndSign([]byte(`{"active_model_id":"b","models":[{"id":"a"},{"id":"b","api_key":"sk-private","search_api_key":"sk-other"}]}`), &key)
	apptest.Check(t, err)
	envelope := `{"version":1,"encrypted":true,"algorithm":"fernet","payload":"` + string(payload) + `"}`
	picture, err := tavern.JoinPNG([]byte("{}"), nil)
	apptest.Check(t, err)

	wantReport(t, apptest.Do(app, files("bot.zip", zipOf(t,
		"data/web/sessions.db", sessionDatabase(t, `CREATE TABLE sessions (session_id, data_json, updated_at);
			INSERT INTO sessions VALUES ('s', '{"name":"New","sender_name":"Mimi","messages":[{"role":"user","content":"Hi"}]}', '')`),
		"data/web/sessions.json", `{"s":{"name":"Old","tags":["kept"],"messages":[]},"deleted":{}}`,
		"data/web/custom_personality_presets.json", `[{"id":"c","name":"Mimi","firstMessage":"Miao","portrait":"/static/uploads/portraits/m.png"}]`,
		"data/character/profiles.json", `{"Mimi":{"name":"Mimi"}}`,
		"nbot/web/static/uploads/portraits/m.png", string(picture),
		"data/world_books.json", `{"world_books":{"b":{"character_ids":["Mimi"],"entries":{"low":{"content":"x"},"high":{"content":"y","priority":20,"entry_type":"secret"}}},
			"orphan":{"character_ids":["Gone"],"entries":[]}}}`,
		"data/memories.json", `[{"id":"mem_17.5","key":"Tea","value":"Green"}]`,
		"data/web/memories.json", `[{"id":"mem_17.5","key":"Stale"}]`,
		"data/web/ai_models.json", envelope, "data/web/secrets/secure_store.key", key.Encode()+"\n",
		"data/web/token_stats.json", `{"history":[{"date":"2026-01-01"}],"models":{"gpt-4.1":{"input":7,"output":3,"message_count":4,"cost":"0.5"}}}`,
		"saved_message/knowledge/documents/k.json", `{"name":"Legacy","content":"Text"}`,
		"docs/guide/a.md", "Its manual", "docs/guide/b.md", "More of it",
	))),
		"created chat New", "skipped chat deleted: not in sessions.db", "created character Mimi", "skipped character Mimi: repeats",
		"created world book b", "created world book orphan: it is not bound to Gone, since there is no one such character; it is disabled",
		"created memory Tea: its id mem_17.5 became mem_17_5-", "skipped memory Stale: repeats a record of bot.zip/data/memories.json",
		"created model a", "created model b: search_api_key is not kept", "created usage gpt-4.1", "skipped usage history",
		"created document Legacy", "skipped file bot.zip/docs/guide (2 files)")

	chat, list := get(t, app, (*db.Tx).Session, "s"), get(t, app, entries, "b")
	equal(t, "the chat", encoded(t, []any{chat.CharacterID, chat.Tags, chat.MessageCount}), `["c",["kept"],1]`)
	equal(t, "the avatar", get(t, app, (*db.Tx).Avatar, "c").MediaType, "image/png")
	equal(t, "the entries", encoded(t, []any{list[0].Priority, list[1].Priority, list[1].Type}), `[50,30,"secret"]`)
	equal(t, "the orphan's switch", get(t, app, (*db.Tx).WorldBook, "orphan").Enabled, false)
	equal(t, "the usage", get(t, app, func(tx *db.Tx, namespace, _ string) ([]model.DailyUsage, error) {
		return tx.Usage(namespace, model.UsageFilter{})
	}, "")[0].Usage, model.Usage{InputTokens: 7, OutputTokens: 3, TotalTokens: 10, Requests: 2, Cost: 0.5})

	active := get(t, app, (*db.Tx).AIModel, get(t, app, (*db.Tx).ActiveModels, "chat")[0].ID)
	secret, err := app.Store.RevealKey(&active)
	apptest.Check(t, err)
	equal(t, "the active model's key, and whether one is in clear", encoded(t, []any{secret, strings.Contains(string(active.Extra), "sk-")}), `["sk-private",false]`)

	locked := files("ai_models.json", envelope)
	wantReport(t, apptest.Do(app, locked), "skipped file ai_models.json: it is encrypted")
	locked.NekoBotKey = key.Encode()
	wantReport(t, apptest.Do(app, locked), "unchanged model a", "unchanged model b")

	_, err = apptest.Try(app, files("sessions.db", sessionDatabase(t, `CREATE VIEW sessions AS SELECT 'a' session_id, '{}' data_json`)))
	apptest.WantCode(t, err, model.InvalidInput, "no table of NekoBot's sessions")
}
