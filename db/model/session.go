package model

import (
	"cmp"

	"github.com/go-json-experiment/json/jsontext"
)

// SessionMode says whether a chat plays a character or works with tools.
type SessionMode string

const (
	ModeCharacter SessionMode = "character"
	ModeAgent     SessionMode = "agent"
)

// SessionSummary is a chat as lists show it.
type SessionSummary struct {
	Record
	Name string `json:"name"`
	// Type is "web", or where an imported chat came from.
	Type string      `json:"type"`
	Mode SessionMode `json:"session_mode"`
	// SenderName is who answers: the character's name. UserName is what {{user}} stands for.
	SenderName  string   `json:"sender_name"`
	UserName    string   `json:"user_name"`
	CharacterID string   `json:"character_id"`
	Archived    bool     `json:"archived"`
	Tags        []string `json:"tags"`
	// MessageCount leaves out system messages. The database keeps it and LastMessageAt.
	MessageCount  int  `json:"message_count"`
	LastMessageAt Time `json:"last_message_at,omitzero"`
}

// Session is a chat. Its SenderName, SystemPrompt and Scenario follow its card unless it has its own: reading fills
// them in, and saving stores only those that differ from the card's.
type Session struct {
	SessionSummary
	SystemPrompt string `json:"system_prompt"`
	Scenario     string `json:"scenario"`
}

// Own returns the chat without what it has from a card.
func (s Session) Own(card *Character) Session {
	if s.SenderName == card.Name {
		s.SenderName = ""
	}
	if s.SystemPrompt == card.SystemPrompt {
		s.SystemPrompt = ""
	}
	if s.Scenario == card.Scenario {
		s.Scenario = ""
	}
	return s
}

// Follow fills in from a card what the chat has not got.
func (s *Session) Follow(card *Character) {
	s.SenderName = cmp.Or(s.SenderName, card.Name)
	s.SystemPrompt = cmp.Or(s.SystemPrompt, card.SystemPrompt)
	s.Scenario = cmp.Or(s.Scenario, card.Scenario)
}

// SessionFilter narrows a list of chats by the fields that are set.
type SessionFilter struct {
	CharacterID string
	Tag         string
	Archived    *bool
}

// MessageRole says who wrote a message.
type MessageRole string

const (
	FromUser      MessageRole = "user"
	FromAssistant MessageRole = "assistant"
	FromSystem    MessageRole = "system"
	FromTool      MessageRole = "tool"
)

// UnnamedSender signs a message that was sent over MCP with no sender.
const UnnamedSender = "mcp_user"

// Message is one turn of a chat. Its ID is unique in the chat.
type Message struct {
	Seq       int64       `json:"-"`
	ID        string      `json:"id"`
	Role      MessageRole `json:"role"`
	Content   string      `json:"content"`
	Sender    string      `json:"sender"`
	Source    string      `json:"source,omitzero"`
	Timestamp Time        `json:"timestamp"`
	// Meta is a JSON object of whatever the message's writer keeps beside it.
	Meta jsontext.Value `json:"meta,omitzero"`
}

// MessageFilter selects the end of a chat. The window counts back from the newest message.
type MessageFilter struct {
	Window
	// Before, unless empty, is the id of a message; only older ones are selected.
	Before     string
	WithSystem bool
}
