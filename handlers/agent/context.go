package agent

import (
	"cmp"
	"context"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/search"
	"github.com/catflap/catflap/handlers/formats/macro"
	"github.com/catflap/catflap/handlers/meaning"
	"github.com/catflap/catflap/handlers/op"
)

// The defaults of BuildContext, for callers of Gather, who do not pass through the guard.
const (
	defaultScanDepth = 4
	defaultMemories  = 8
	defaultPassages  = 3
	// maxScanned is how many characters of each message are looked at, from its start and from its end.
	maxScanned = 4000
)

type BuildContext struct {
	SessionID   string `json:"session_id,omitzero" jsonschema:"pattern=^[a-zA-Z0-9_-]{0\\,128}$" doc:"The chat: gives the character, recent messages and its own memories."`
	CharacterID string `json:"character_id,omitzero" jsonschema:"pattern=^[a-zA-Z0-9_-]{0\\,128}$" doc:"The character to play, in place of the session's."`
	Message     string `json:"message,omitzero" doc:"The latest message. When left out, the session's last."`
	UserName    string `json:"user_name,omitzero" jsonschema:"maxLength=500" doc:"What {{user}} stands for."`
	TargetID    string `json:"target_id,omitzero" jsonschema:"maxLength=500" doc:"Also recall the memories of this user or group."`
	MaxChars    int    `json:"max_chars,omitzero" jsonschema:"minimum=100,maximum=2000000,default=12000" doc:"The budget for prompt and post_history_instructions together."`
	ScanDepth   *int   `json:"scan_depth,omitzero" jsonschema:"minimum=0,maximum=50,default=4" doc:"How many earlier messages can activate lore."`
	MaxMemories *int   `json:"max_memories,omitzero" jsonschema:"minimum=0,maximum=100,default=8"`
	MaxPassages *int   `json:"max_passages,omitzero" jsonschema:"minimum=0,maximum=50,default=3" doc:"The most passages of the knowledge base."`
	Before      string `json:"before,omitzero" jsonschema:"pattern=^[a-zA-Z0-9_-]{0\\,128}$" doc:"Build as if the session ended just before the message with this id."`

	subject meaning.Query
}

// Context is what a model needs to write the next reply.
type Context struct {
	// Prompt is the system prompt: every piece but the instructions that go after the history.
	Prompt                  string `json:"prompt"`
	PostHistoryInstructions string `json:"post_history_instructions,omitzero"`
	CharacterName           string `json:"character_name"`
	UserName                string `json:"user_name"`
	UsedChars               int    `json:"used_chars"`
	MaxChars                int    `json:"max_chars"`
	// Pieces are in the order of the prompt.
	Pieces []Piece `json:"pieces"`
	// Omitted are the first few that came close, of OmittedCount.
	Omitted      []Piece `json:"omitted"`
	OmittedCount int     `json:"omitted_count"`
	// NoRoom are all that the budget left out.
	NoRoom []Piece `json:"-"`
	// Warning is set when the embedding model failed.
	Warning string `json:"warning,omitzero"`
}

// PieceKind says where a piece came from.
type PieceKind string

const (
	KindPersona   PieceKind = "persona"
	KindLore      PieceKind = "lore"
	KindMemory    PieceKind = "memory"
	KindKnowledge PieceKind = "knowledge"
)

// Piece is a part of a context.
type Piece struct {
	Kind PieceKind `json:"kind"`
	// ID is that of the entry, memory or document, or the name of the card's field.
	ID     string `json:"id"`
	BookID string `json:"book_id,omitzero"`
	Title  string `json:"title"`
	// Heading is the path of headings that a passage is under, and Source is its document's.
	Heading string `json:"heading,omitzero"`
	Source  string `json:"source,omitzero"`
	// Date is the day, in UTC, on which a memory was last written.
	Date string `json:"date,omitzero"`
	Why
	Score float64 `json:"score,omitzero"`
	Chars int     `json:"chars"`
	// Cut is set when only the start of the piece fitted.
	Cut bool `json:"cut,omitzero"`
	// Text is not sent, because the prompt holds it and would count twice against an agent's context.
	Text string `json:"-"`

	// Label stands in for the Title of an entry that has no name.
	Label string `json:"-"`

	place place
	// written is zero but for a memory.
	written model.Time
	// alike is set for a piece that was found by its meaning.
	alike bool
}

func (BuildContext) Spec() op.Spec {
	return reads("web_build_context",
		"Get what you need to reply in character, as one system prompt within a size budget: the persona, "+
			"the world-book entries that the chat activates, and the memories and knowledge that bear on "+
			"the latest message. "+
			"Call it before each reply. pieces tells why each part was chosen, and omitted what was left out.")
}

func (in BuildContext) Run(ctx context.Context, s *Service, r *op.Request) (Context, error) {
	subject, err := s.meaning.UnderstandLazily(ctx, r.Namespace(), func() (string, error) {
		return op.Get(ctx, r, func(tx *db.Tx) (string, error) { return in.Subject(tx, r.Namespace()) })
	})
	if err != nil {
		return Context{}, err
	}
	in = in.Understanding(subject)
	material, err := op.Get(ctx, r, func(tx *db.Tx) (*Material, error) { return in.Gather(tx, r.Namespace()) })
	if err != nil {
		return Context{}, err
	}
	out := material.Fit(in.MaxChars)
	out.Warning = in.subject.Warning.Text
	return out, nil
}

// turn is the moment of a chat that a context is built for.
type turn struct {
	tx        *db.Tx
	namespace string
	session   model.Session
	card      model.Character
	cast      macro.Values
	latest    string
	// earlier are the messages before the latest, oldest first.
	earlier []string
	// remembered are the memories that bear on it, once they have been recalled.
	remembered []Piece
	// meaning is that of the subject, if the namespace has an embedding model.
	meaning *search.Meaning
}

// Material is all that may go into a context.
type Material struct {
	candidates
	blocked []Piece
	cast    macro.Values
}

// Fit chooses what a budget has room for.
func (m *Material) Fit(maxChars int) Context {
	out := Context{CharacterName: m.cast.Character, UserName: m.cast.User, MaxChars: maxChars}
	chosen, omitted := fit(maxChars, m.candidates)
	out.render(chosen, append(omitted, m.blocked...))
	return out
}

// Gather reads the material inside a caller's own transaction. Fields left zero take their defaults.
func (in BuildContext) Gather(tx *db.Tx, namespace string) (*Material, error) {
	t, err := in.readTurn(tx, namespace)
	if err != nil {
		return nil, err
	}
	lore, blocked, err := t.lore()
	if err != nil {
		return nil, err
	}
	memories, err := t.memories(in.TargetID, *cmp.Or(in.MaxMemories, new(defaultMemories)))
	if err != nil {
		return nil, err
	}
	passages, err := t.passages(*cmp.Or(in.MaxPassages, new(defaultPassages)))
	if err != nil {
		return nil, err
	}
	persona, examples := t.persona()
	return &Material{candidates{persona, lore, memories, passages, examples}, blocked, t.cast}, nil
}

func (in BuildContext) readTurn(tx *db.Tx, namespace string) (_ *turn, err error) {
	t := &turn{tx: tx, namespace: namespace, latest: ends(in.Message), meaning: in.subject.Meaning}
	if in.SessionID != "" {
		t.session, err = tx.Session(namespace, in.SessionID)
		if err != nil {
			return nil, err
		}
		if err := t.readHistory(in.Before, *cmp.Or(in.ScanDepth, new(defaultScanDepth))); err != nil {
			return nil, err
		}
	} else if in.Before != "" {
		return nil, model.Invalid("before", "agent.needs_session", "needs session_id")
	}
	t.card, err = cardOrNone(tx, namespace, cmp.Or(in.CharacterID, t.session.CharacterID))
	if err != nil {
		return nil, err
	}
	if t.session.CharacterID != "" && t.session.CharacterID != t.card.ID {
		// These are meant for the session's own character.
		t.session.SenderName = ""
		t.session.SystemPrompt = ""
		t.session.Scenario = ""
	}
	t.cast = castOf(&t.session, &t.card, in.UserName)
	t.cast.Turn = strings.Join(t.earlier, "\n") + t.latest
	return t, nil
}

func (t *turn) readHistory(before string, depth int) error {
	messages, err := t.tx.Messages(&t.session, model.MessageFilter{
		Window: model.Window{Limit: depth + 1}, Before: before,
	})
	for _, message := range messages {
		t.earlier = append(t.earlier, ends(message.Content))
	}
	// An agent may store the message before it asks for the context, or after.
	last := len(t.earlier) - 1
	if last >= 0 && (t.latest == "" || t.latest == t.earlier[last]) {
		t.latest = t.earlier[last]
		t.earlier = t.earlier[:last]
	}
	t.earlier = t.earlier[max(0, len(t.earlier)-depth):]
	return err
}

// ends leaves out the middle of a very long message: what is asked about a pasted text comes before or after it.
func ends(message string) string {
	if len(message) <= 2*maxScanned {
		return message
	}
	characters := []rune(message)
	if len(characters) <= 2*maxScanned {
		return message
	}
	return string(characters[:maxScanned]) + "\n" + string(characters[len(characters)-maxScanned:])
}
