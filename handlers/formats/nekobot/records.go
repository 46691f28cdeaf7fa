package nekobot

import (
	"cmp"
	"slices"
	"strings"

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
	c.PostHistoryInstructions = r.Text("tavern.post_history_instructions")
	c.Portrait, _ = loose.Scalar(r.Raw("portrait", "metadata.portrait"))
	c.Record = r.base("portrait")
	book := r.Child(r.Raw("characterBook"))
	if book.Raw("entries") != nil {
		if read, err := tavern.ReadBook(book.JSON(), c.Name); err != nil {
			r.Err = err
		} else if len(read.Entries) > 0 {
			c.Book = read
			read.ID = tavern.BookID(c.ID)
			read.CharacterIDs = []string{c.ID}
		}
	}
	return c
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
