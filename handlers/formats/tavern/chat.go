package tavern

import (
	"bytes"
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/loose"
)

// Chat is a conversation.
type Chat struct {
	model.Session
	Messages []model.Message
	Notes    model.Phrase
}

// IsChat reports whether the members of a file's first line are those of a chat's header or of a message.
func IsChat(member func(name string) jsontext.Value) bool {
	return member("chat_metadata") != nil || member("user_name") != nil && member("character_name") != nil ||
		member("mes") != nil && member("is_user") != nil
}

// ReadChat reads SillyTavern's JSONL: a header, which a group's chat lacks, then a message on each line.
func ReadChat(text []byte, name string) (*Chat, error) {
	chat := &Chat{}
	header := loose.Parse(nil)
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		value, err := loose.Clean(line)
		if err != nil {
			cause := errors.Unwrap(err)
			if cause != nil {
				err = cause // Clean saw one line, so its own line number is always 1.
			}
			return nil, model.Problemf("tavern.at_line", "line %d: %w", number, err)
		}
		fields := header.Child(value)
		switch {
		case fields.Has("mes"):
			chat.add(fields)
		case len(chat.Messages) == 0 && value.Kind() == '{':
			header = fields
		default:
			return nil, model.Problemf("tavern.not_message", "line %d is not a message: it has no mes", number)
		}
	}
	chat.Name = name
	chat.Tags = []string{}
	chat.CreatedAt = header.Time("create_date")
	chat.UserName = cmp.Or(known(header.Text("user_name")), chat.UserName)
	chat.SenderName = cmp.Or(known(header.Text("character_name")), chat.SenderName)
	chat.Scenario = header.Text("chat_metadata.scenario")
	chat.Extra = header.Under(source)
	chat.FillTimes()
	chat.Notes = header.Notes()
	return chat, header.Err
}

// known drops the placeholder that recent versions put in the header.
func known(name string) string {
	if strings.EqualFold(name, "unused") {
		return ""
	}
	return name
}

func (c *Chat) add(fields *loose.Object) {
	m := model.Message{
		ID: strconv.Itoa(len(c.Messages)), Role: model.FromAssistant, Source: "sillytavern",
		Content: fields.Text("mes"), Sender: fields.Text("name"), Timestamp: fields.Time("send_date"),
	}
	switch {
	case fields.Bool(false, "is_system"):
		// It was hidden from the model. The role keeps it so, and Meta keeps who wrote it.
		m.Role = model.FromSystem
	case fields.Bool(false, "is_user"):
		m.Role = model.FromUser
		c.UserName = cmp.Or(c.UserName, m.Sender)
	default:
		c.SenderName = cmp.Or(c.SenderName, m.Sender)
	}
	fields.Delete("mes", "name")
	m.Meta = fields.Under(source)
	c.Messages = append(c.Messages, m)
}

// FillTimes dates a chat by its messages, and a message without a time by the one before it.
func (c *Chat) FillTimes() {
	for i := 0; c.CreatedAt == 0 && i < len(c.Messages); i++ {
		c.CreatedAt = c.Messages[i].Timestamp
	}
	last := c.CreatedAt
	for i := range c.Messages {
		last = cmp.Or(c.Messages[i].Timestamp, last)
		c.Messages[i].Timestamp = last
	}
	c.UpdatedAt = cmp.Or(c.UpdatedAt, last)
}
