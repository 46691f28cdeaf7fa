package nekobot

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/article"
	"github.com/catflap/catflap/handlers/formats/loose"
	"github.com/catflap/catflap/handlers/formats/tavern"
	"github.com/catflap/catflap/handlers/wire"
)

// Character is a character with what belongs to it.
type Character struct {
	model.Character
	// Portrait is the URL of its picture, if it has one.
	Portrait string
	Book     *tavern.Book
}

func readCharacter(r *record) (c Character) {
	c.Name = cmp.Or(r.Text("name"), r.given, r.id)
	c.Description = r.Text("description")
	c.Personality = r.Text("personality")
	c.Scenario = r.Text("scenario")
	c.SystemPrompt = r.Text("systemPrompt", "system_prompt")
	c.FirstMessage = r.Text("firstMessage", "first_message", "greeting")
	c.BasicInfo = r.Text("basicInfo", "basic_info")
	c.ResponseFormat = r.Text("responseFormat", "response_format")
	c.ExampleDialogue = r.Text("exampleDialogues", "example_dialogues")
	c.Rules = r.Texts("rules")
	c.Tags = r.List("tags")
	c.AlternateGreetings = r.Texts("alternateGreetings", "alternate_greetings")
	c.Nickname = r.Text("tavern.nickname")
	c.PostHistoryInstructions = r.Text("tavern.postHistoryInstructions", "tavern.post_history_instructions")
	r.revised = r.Text("tavern.postHistoryInstructions") != ""
	c.Portrait, _ = loose.Scalar(r.Raw("portrait", "metadata.portrait"))
	c.Record = r.base("portrait")
	book := readCardBook(r, c.Name)
	if book != nil && len(book.Entries) > 0 {
		book.ID = tavern.BookID(c.ID)
		book.CharacterIDs = []string{c.ID}
		c.Book = book
	}
	return c
}

// readCardBook reads the book inside a character, which NekoBot rewrites with its own names for an entry's fields.
func readCardBook(r *record, characterName string) *tavern.Book {
	fields := loose.Parse(r.Raw("characterBook"))
	if fields.Raw("entries") == nil {
		return nil
	}
	if !gjson.GetBytes(fields.Raw("entries"), "0.keywords").Exists() {
		book, err := tavern.ReadBook(fields.JSON(), characterName)
		r.Err = cmp.Or(r.Err, err)
		return book
	}
	book := readBook(&record{Object: fields, given: characterName, place: r.place})
	book.Notes = fields.Notes()
	r.Err = cmp.Or(r.Err, fields.Err)
	r.revised = true
	return &book
}

func readBook(r *record) (b tavern.Book) {
	b.Name = cmp.Or(r.Text("name"), r.given, r.id)
	b.Description = r.Text("description")
	b.Enabled = r.Bool(true, "enabled")
	b.CharacterIDs = r.List("character_ids")
	b.Record = r.base("entries")
	ids := loose.IDs{}
	for key, value := range wire.Items(r.Raw("entries")) {
		if value.Kind() != '{' {
			r.Note("nekobot.entry_not_object", "an entry is not a JSON object, and is left out")
			continue
		}
		fields := &record{Object: r.Child(value), place: r.place}
		fields.id = nextID(ids, fields.Object, cmp.Or(fields.Text("id"), key), model.Kind("entry"))
		b.Entries = append(b.Entries, readEntry(fields))
	}
	return b
}

func nextID(ids loose.IDs, fields *loose.Object, given string, kind model.Phrase) string {
	id := ids.Next(given)
	if given != "" && id != given {
		fields.Note("nekobot.part_id_changed", "the %s id %s became %s", kind, model.Preview(given, 60), id)
	}
	return id
}

func readEntry(r *record) model.Entry {
	e := model.NewEntry()
	e.Name = r.Text("name")
	e.Content = r.Text("content")
	e.Keywords = r.List("keywords")
	e.SecondaryKeys = []string{}
	e.Type = cmp.Or(r.Text("entry_type"), e.Type)
	e.AlwaysOn = r.Bool(false, "always_on")
	e.Enabled = r.Bool(true, "enabled")
	e.CaseSensitive = r.Bool(false, "case_sensitive")
	e.UseRegex = r.Bool(false, "use_regex")
	e.WholeWords = r.Bool(false, "match_whole_words")
	e.Probability = min(max(r.Int(100, "probability"), 0), 100)
	e.Position = r.Text("position")
	e.Record = r.base("content")
	if strings.EqualFold(r.Text("match_mode"), string(model.MatchAll)) {
		e.MatchMode = model.MatchAll
	}
	if r.place.documented {
		e.Priority = r.Int(e.Priority, "priority")
	} else {
		e.Priority -= r.Int(0, "priority") + r.Int(0, "weight")
	}
	if len(r.Object.Object("state_triggers").Names()) > 0 ||
		r.Int(0, "cooldown_turns") > 0 || r.Int(0, "max_injections_per_session") > 0 {
		r.Note("nekobot.entry_rules", "its entries' state triggers, cooldowns and limits for a chat are not applied")
	}
	return e
}

var roles = []model.MessageRole{model.FromUser, model.FromAssistant, model.FromSystem, model.FromTool}

func readChat(r *record) (c tavern.Chat) {
	c.Name = cmp.Or(r.Text("name"), r.given, r.id)
	c.Type = r.Text("type")
	c.Mode = model.ModeCharacter
	if strings.EqualFold(r.Text("session_mode"), string(model.ModeAgent)) {
		c.Mode = model.ModeAgent
	}
	c.SenderName = r.Text("sender_name")
	c.CharacterID = r.Text("character_id")
	c.Archived = r.Bool(false, "archived")
	c.Tags = r.List("tags")
	c.SystemPrompt = r.Text("system_prompt")
	c.Scenario = r.Text("scenario")
	c.Record = r.base("messages")
	c.UpdatedAt = r.Time("updated_at")
	ids := loose.IDs{}
	for _, value := range wire.Items(r.Raw("messages")) {
		if value.Kind() != '{' {
			r.Note("nekobot.message_not_object", "a message is not a JSON object, and is left out")
			continue
		}
		m := readMessage(r.Child(value), ids)
		if m.Role == model.FromSystem {
			c.SystemPrompt = cmp.Or(c.SystemPrompt, m.Content)
		}
		c.Messages = append(c.Messages, m)
	}
	c.FillTimes()
	return c
}

func readMessage(fields *loose.Object, ids loose.IDs) model.Message {
	m := model.Message{
		ID:     nextID(ids, fields, fields.Text("id"), model.Kind("message")),
		Role:   model.MessageRole(strings.ToLower(fields.Text("role"))),
		Sender: fields.Text("sender"), Source: fields.Text("source"), Timestamp: fields.Time("timestamp"),
	}
	if !slices.Contains(roles, m.Role) {
		fields.Note("nekobot.unknown_role",
			"messages with the role %q became system messages", model.Preview(string(m.Role), 40))
		m.Role = model.FromSystem
	} else {
		fields.Delete("role")
	}
	parts := fields.Raw("content")
	if parts.Kind() == '[' {
		// Text and pictures in turn. Meta keeps them all.
		for _, part := range wire.Items(parts) {
			m.Content += fields.Child(part).Text("text")
		}
	} else {
		m.Content = fields.Text("content")
		if parts.Kind() != '{' {
			fields.Delete("content")
		}
	}
	fields.Delete("id", "sender", "source")
	if m.Timestamp != 0 {
		fields.Delete("timestamp")
	}
	if len(fields.Names()) > 0 {
		m.Meta = fields.Under(source)
	}
	return m
}

func readMemory(r *record) (m model.Memory) {
	m.Content = r.Text("content", "value", "summary")
	m.Title = cmp.Or(r.Text("title", "key"), model.Preview(m.Content, 40), r.id)
	m.TargetID = r.Text("target_id")
	m.CharacterName = r.Text("character_name")
	m.Type = model.LongTerm
	if strings.EqualFold(r.Text("type"), string(model.ShortTerm)) {
		m.Type = model.ShortTerm
	}
	m.ExpireDays = min(max(r.Int(7, "expire_days"), 0), 36500)
	m.Priority = strings.ToLower(cmp.Or(r.Text("priority"), "normal"))
	if !slices.Contains([]string{"low", "normal", "high"}, m.Priority) {
		r.Note("nekobot.unknown_priority", "its priority %s became normal", model.Preview(m.Priority, 40))
		m.Priority = "normal"
	}
	m.Record = r.base("content", "title")
	return m
}

func readDocument(r *record) (d model.Document) {
	d.Title = cmp.Or(r.Text("title", "name"), r.given, r.id)
	d.Source = r.Text("source")
	d.Tags = r.List("tags")
	var isText bool
	d.Content, isText = loose.Scalar(r.Raw("content"))
	if !isText {
		r.Note("nekobot.no_content", "it has no content")
	} else if len(d.Content) > article.MaxSize {
		r.Err = model.Problemf("nekobot.content_too_long",
			"content is longer than the limit of %d MiB", article.MaxSize>>20)
	}
	d.Record = r.base("content")
	return d
}
