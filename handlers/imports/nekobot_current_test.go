package imports_test

import (
	"strings"
	"testing"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/formats/tavern"
	"github.com/catflap/catflap/handlers/imports"
)

func TestNekoBotModelsMeanWhatTheyDidThere(t *testing.T) {
	app := apptest.Start(t)
	in := files("data/web/ai_models.json", `{"active_model_id":"claude","models":[
		{"id":"claude","provider":"custom","provider_type":"anthropic","base_url":"https://models.invalid"},
		{"id":"gemini","provider_type":"gemini_native"},
		{"id":"responses","provider_type":"openai_responses"},
		{"id":"whole","base_url":"https://models.invalid/ask","append_base_url_path":false},
		{"id":"account","oauth_account_id":"a-1"},
		{"id":"relay","provider":"anthropic","provider_type":"openai_compatible","input_price":2.5,"output_price":10,
			"base_url":"https://models.invalid/v1/chat/completions","append_base_url_path":false,"oauth_account_id":""},
		{"id":"loose","priority":1,"input_price":null,"cached_input_price":null,"temperature":9,"max_tokens":-1},
		{"id":"vectors","purpose":"embedding","base_url":"https://models.invalid/"},
		{"id":"voice","name":"voice","purpose":"tts","model":"","tts_model":"speech-1",
			"tts_body_template":"{\"token\":\"sk-voice\"}"}]}`)
	wantReport(t, apptest.Do(app, in),
		"created model claude: it is disabled, since it uses the anthropic protocol",
		"created model gemini: it is disabled", "created model responses: it is disabled",
		"created model whole: it is disabled, since /chat/completions",
		"created model account: it is disabled, since it signs in",
		"created model relay", "created model loose", "created model vectors",
		"created model voice: tts_body_template is not kept")
	equal(t, "unchanged", apptest.Do(app, in).Unchanged, 9)

	active := get(t, app, (*db.Tx).ActiveModels, model.PurposeChat)
	equal(t, "the enabled models", len(active), 2)
	relay := get(t, app, (*db.Tx).AIModel, "relay")
	equal(t, "the cost of a million tokens each way", relay.Cost(1_000_000, 1_000_000), 12.5)
	loose := get(t, app, (*db.Tx).AIModel, "loose")
	equal(t, "the limits", encoded(t, []any{loose.InputPrice, loose.Temperature, loose.MaxTokens}), `[0,2,0]`)
	equal(t, "the address", get(t, app, (*db.Tx).AIModel, "vectors").BaseURL, "https://models.invalid/v1")
	voice := get(t, app, (*db.Tx).AIModel, "voice")
	equal(t, "the voice", voice.Model, "speech-1")
	equal(t, "a key in clear", strings.Contains(string(voice.Extra), "sk-"), false)
}

func TestNekoBotCountsOneMessageARequestSinceItKeepsRecords(t *testing.T) {
	app := apptest.Start(t)
	wantReport(t, apptest.Do(app, files("data/web/token_stats.json", `{"history":[],"records":[{"model":"small"}],
		"models":{"small":{"input":7,"output":3,"total":10,"cache":0,"message_count":5,"cost":0.5}}}`)),
		"created usage small", "skipped usage records")
	usage := get(t, app, func(tx *db.Tx, namespace, _ string) ([]model.DailyUsage, error) {
		return tx.Usage(namespace, model.UsageFilter{})
	}, "")
	equal(t, "the requests", usage[0].Requests, 5)
}

func TestNekoBotCardsKeepTheirLoreAndInstructions(t *testing.T) {
	app := apptest.Start(t)
	wantReport(t, apptest.Do(app, files(
		"data/web/custom_personality_presets.json", `[
			{"id":"a","name":"Keeper","tavern":{"postHistoryInstructions":"Be brief"},"characterBook":{"name":"",
				"entries":[{"keywords":["lamp","oil"],"content":"It burns","match_mode":"all","priority":20},
					{"keywords":[],"content":"It is night","always_on":true,"probability":40}]}},
			{"id":"b","name":"Pilot","characterBook":{"name":"Tides",
				"entries":[{"keywords":["ebb"],"content":"Low"}]}}]`,
		"data/world_books.json", `{"world_books":{"w":{"name":"Sea","character_ids":["Pilot"],
			"entries":[{"keywords":["ebb"],"content":"Low","cooldown_turns":2}]}}}`)),
		"created character Keeper", "created character Pilot", "created world book Keeper",
		"skipped world book Tides: NekoBot copied this book of a card to Sea",
		"created world book Sea: its entries' state triggers, cooldowns")

	equal(t, "the instructions", get(t, app, (*db.Tx).Character, "a").PostHistoryInstructions, "Be brief")
	lore := get(t, app, entries, "a-book")
	equal(t, "the entries",
		encoded(t, []any{lore[0].Keywords, lore[0].MatchMode, lore[0].Priority, lore[1].AlwaysOn, lore[1].Probability}),
		`[["lamp","oil"],"all",30,true,40]`)
	card, err := tavern.ReadCard(apptest.Do(app, imports.ExportCharacter{CharacterID: "a"}).JSON)
	apptest.Check(t, err)
	equal(t, "the exported entries", len(card.Book.Entries), 2)
}
