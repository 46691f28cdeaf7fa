package nekobot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/article"
	"github.com/catflap/catflap/handlers/formats/loose"
	"github.com/catflap/catflap/handlers/formats/tavern"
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
	c.Description, c.Personality, c.Scenario = r.Text("description"), r.Text("personality"), r.Text("scenario")
	c.SystemPrompt, c.FirstMessage = r.Text("systemPrompt", "system_prompt"), r.Text("firstMessage", "first_message", "greeting")
	c.BasicInfo, c.ResponseFormat = r.Text("basicInfo", "basic_info"), r.Text("responseFormat", "response_format")
	c.ExampleDialogue = r.Text("exampleDialogues", "example_dialogues")
	c.Rules, c.Tags, c.AlternateGreetings = r.Texts("rules"), r.List("tags"), r.Texts("alternateGreetings", "alternate_greetings")
	c.Nickname, c.PostHistoryInstructions = r.Text("tavern.nickname"), r.Text("tavern.post_history_instructions")
	c.Portrait, _ = loose.Scalar(r.Raw("portrait", "metadata.portrait"))
	c.Record = r.base("portrait")
	if book := r.Child(r.Raw("characterBook")); book.Raw("entries") != nil {
		if read, err := tavern.ReadBook(book.JSON(), c.Name); err != nil {
			r.Err = err
		} else if len(read.Entries) > 0 {
			c.Book, read.ID, read.CharacterIDs = read, tavern.BookID(c.ID), []string{c.ID}
		}
	}
	return c
}

func readBook(r *record) (b tavern.Book) {
	b.Name, b.Description, b.Enabled = cmp.Or(r.Text("name"), r.given, r.id), r.Text("description"), r.Bool(true, "enabled")
	b.CharacterIDs, b.Record = r.List("character_ids"), r.base("entries")
	ids := loose.IDs{}
	for key, value := range loose.Items(r.Raw("entries")) {
		if value.Kind() != '{' {
			r.Note("an entry is not a JSON object, and is left out")
			continue
		}
		fields := &record{Object: r.Child(value), place: r.place}
		fields.id = nextID(ids, fields.Object, cmp.Or(fields.Text("id"), key), "entry")
		b.Entries = append(b.Entries, readEntry(fields))
	}
	return b
}

func nextID(ids loose.IDs, fields *loose.Object, given, kind string) string {
	id := ids.Next(given)
	if given != "" && id != given {
		fields.Note("the %s id %s became %s", kind, model.Preview(given, 60), id)
	}
	return id
}

func readEntry(r *record) model.Entry {
	e := model.NewEntry()
	e.Name, e.Content, e.Keywords, e.SecondaryKeys = r.Text("name"), r.Text("content"), r.List("keywords"), []string{}
	e.Type, e.AlwaysOn, e.Enabled = cmp.Or(r.Text("entry_type"), e.Type), r.Bool(false, "always_on"), r.Bool(true, "enabled")
	e.CaseSensitive, e.UseRegex, e.WholeWords = r.Bool(false, "case_sensitive"), r.Bool(false, "use_regex"), r.Bool(false, "match_whole_words")
	e.Probability, e.Position, e.Record = min(max(r.Int(100, "probability"), 0), 100), r.Text("position"), r.base("content")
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
	c.Name, c.Type, c.Mode = cmp.Or(r.Text("name"), r.given, r.id), r.Text("type"), model.ModeCharacter
	if strings.EqualFold(r.Text("session_mode"), string(model.ModeAgent)) {
		c.Mode = model.ModeAgent
	}
	c.SenderName, c.CharacterID, c.Archived, c.Tags = r.Text("sender_name"), r.Text("character_id"), r.Bool(false, "archived"), r.List("tags")
	c.SystemPrompt, c.Scenario, c.Record = r.Text("system_prompt"), r.Text("scenario"), r.base("messages")
	c.UpdatedAt = r.Time("updated_at")
	ids := loose.IDs{}
	for _, value := range loose.Items(r.Raw("messages")) {
		if value.Kind() != '{' {
			r.Note("a message is not a JSON object, and is left out")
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
		ID: nextID(ids, fields, fields.Text("id"), "message"), Role: model.MessageRole(strings.ToLower(fields.Text("role"))),
		Sender: fields.Text("sender"), Source: fields.Text("source"), Timestamp: fields.Time("timestamp"),
	}
	if !slices.Contains(roles, m.Role) {
		fields.Note("messages with the role %q became system messages", model.Preview(string(m.Role), 40))
		m.Role = model.FromSystem
	} else {
		fields.Delete("role")
	}
	if parts := fields.Raw("content"); parts.Kind() == '[' {
		// Text and pictures in turn. Meta keeps them all.
		for _, part := range loose.Items(parts) {
			m.Content += fields.Child(part).Text("text")
		}
	} else if m.Content = fields.Text("content"); parts.Kind() != '{' {
		fields.Delete("content")
	}
	if fields.Delete("id", "sender", "source"); m.Timestamp != 0 {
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
	m.TargetID, m.CharacterName, m.Type = r.Text("target_id"), r.Text("character_name"), model.LongTerm
	if strings.EqualFold(r.Text("type"), string(model.ShortTerm)) {
		m.Type = model.ShortTerm
	}
	m.ExpireDays, m.Priority = min(max(r.Int(7, "expire_days"), 0), 36500), strings.ToLower(cmp.Or(r.Text("priority"), "normal"))
	if !slices.Contains([]string{"low", "normal", "high"}, m.Priority) {
		r.Note("its priority %s became normal", model.Preview(m.Priority, 40))
		m.Priority = "normal"
	}
	m.Record = r.base("content", "title")
	return m
}

func readDocument(r *record) (d model.Document) {
	d.Title, d.Source, d.Tags = cmp.Or(r.Text("title", "name"), r.given, r.id), r.Text("source"), r.List("tags")
	var isText bool
	if d.Content, isText = loose.Scalar(r.Raw("content")); !isText {
		r.Note("it has no content")
	} else if len(d.Content) > article.MaxSize {
		r.Err = fmt.Errorf("content is longer than the limit of %d MiB", article.MaxSize>>20)
	}
	d.Record = r.base("content")
	return d
}
