package agent

import (
	"context"
	"slices"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// EntryTypes are those that an entry can be given. An imported entry may have another, and keeps it.
var EntryTypes = []string{"lore", "location", "npc", "item", "event", "rule"}

// EntryRef names an entry of a world book.
type EntryRef struct {
	EntryID string `json:"entry_id" jsonschema:"required,pattern=^[a-zA-Z0-9_-]{1\\,128}$"`
	BookRef
}

func (ref EntryRef) find(tx *db.Tx, namespace string) (book model.WorldBook, entry model.Entry, err error) {
	book, err = tx.WorldBook(namespace, ref.BookID)
	if err == nil {
		entry, err = tx.Entry(&book, ref.EntryID)
	}
	return book, entry, err
}

// change runs fn on the entry, as an audited write.
func (ref EntryRef) change(
	ctx context.Context, r *op.Request, fn func(*db.Tx, *model.WorldBook, *model.Entry) error,
) (EntryRef, error) {
	return ref, r.Write(ctx, func(tx *db.Tx) (string, error) {
		book, entry, err := ref.find(tx, r.Namespace())
		if err != nil {
			return "", err
		}
		return ref.BookID + "/" + ref.EntryID, fn(tx, &book, &entry)
	})
}

// EntryFields are the optional fields that adding and updating an entry share.
type EntryFields struct {
	Name           *string         `json:"name,omitzero"`
	Keywords       List            `json:"keywords,omitzero" doc:"Comma-separated, or an array. Case is ignored; /pattern/flags is a regular expression."`
	AlwaysOn       *bool           `json:"always_on,omitzero" doc:"Active whatever the text says."`
	Enabled        *bool           `json:"enabled,omitzero"`
	MatchMode      *model.KeyLogic `json:"match_mode,omitzero" jsonschema:"enum=any,enum=all" doc:"How many keywords must occur; any at first."`
	SecondaryKeys  List            `json:"secondary_keys,omitzero" doc:"A second condition, checked once the keywords match."`
	SecondaryLogic *model.KeyLogic `json:"secondary_logic,omitzero" jsonschema:"enum=any,enum=all,enum=none,enum=not_all"`
	CaseSensitive  *bool           `json:"case_sensitive,omitzero"`
	WholeWords     *bool           `json:"whole_words,omitzero"`
	UseRegex       *bool           `json:"use_regex,omitzero" doc:"Read every key as a regular expression."`
	Probability    *int            `json:"probability,omitzero" jsonschema:"minimum=0,maximum=100" doc:"Percentage of matches that activate it; 100 at first."`
	Position       *string         `json:"position,omitzero" jsonschema:"maxLength=50" doc:"before_char puts it ahead of the persona."`
}

func (f *EntryFields) assignTo(entry *model.Entry) error {
	readable := UnreadableKey(entry) == nil
	op.Assign(&entry.Name, f.Name)
	f.Keywords.assignTo(&entry.Keywords)
	op.Assign(&entry.AlwaysOn, f.AlwaysOn)
	op.Assign(&entry.Enabled, f.Enabled)
	op.Assign(&entry.MatchMode, f.MatchMode)
	f.SecondaryKeys.assignTo(&entry.SecondaryKeys)
	op.Assign(&entry.SecondaryLogic, f.SecondaryLogic)
	op.Assign(&entry.CaseSensitive, f.CaseSensitive)
	op.Assign(&entry.WholeWords, f.WholeWords)
	op.Assign(&entry.UseRegex, f.UseRegex)
	op.Assign(&entry.Probability, f.Probability)
	op.Assign(&entry.Position, f.Position)
	if !readable {
		return nil // An entry that was imported with such a key can still be edited.
	}
	return UnreadableKey(entry)
}

type AddEntry struct {
	BookRef
	Content   string `json:"content" jsonschema:"required,minLength=1"`
	Priority  *int   `json:"priority,omitzero" jsonschema:"default=50" doc:"The lower wins when not all fit."`
	EntryType string `json:"entry_type,omitzero" jsonschema:"enum=lore,enum=location,enum=npc,enum=item,enum=event,enum=rule,default=lore"`
	EntryFields
}

func (AddEntry) Spec() op.Spec {
	return writes(op.Adds, "web_add_world_book_entry",
		"Add a piece of lore to a world book. web_build_context includes it when a keyword occurs in the chat, or "+
			"always.")
}

func (in AddEntry) Run(ctx context.Context, _ *Service, r *op.Request) (EntryRef, error) {
	entry := model.NewEntry()
	entry.Content = in.Content
	entry.Priority = *in.Priority
	entry.Type = in.EntryType
	if err := in.assignTo(&entry); err != nil {
		return EntryRef{}, err
	}
	err := r.Write(ctx, func(tx *db.Tx) (string, error) {
		book, err := tx.WorldBook(r.Namespace(), in.BookID)
		if err == nil {
			err = tx.SaveEntry(&book, &entry)
		}
		return in.BookID + "/" + entry.ID, err
	})
	return EntryRef{entry.ID, in.BookRef}, err
}

type UpdateEntry struct {
	EntryRef
	Content   *string `json:"content,omitzero" jsonschema:"minLength=1"`
	Priority  *int    `json:"priority,omitzero" doc:"The lower wins when not all fit."`
	EntryType *string `json:"entry_type,omitzero" doc:"lore, location, npc, item, event or rule."`
	EntryFields
	Edit
}

func (UpdateEntry) Spec() op.Spec {
	return writes(op.Updates, "web_update_world_book_entry", "Change, enable or disable an entry of a world book."+
		onlyGiven)
}

func (in UpdateEntry) Run(ctx context.Context, _ *Service, r *op.Request) (EntryRef, error) {
	return in.change(ctx, r, func(tx *db.Tx, book *model.WorldBook, entry *model.Entry) error {
		if err := in.begin(model.Kind("entry"), &entry.Record); err != nil {
			return err
		}
		if in.EntryType != nil && *in.EntryType != entry.Type && !slices.Contains(EntryTypes, *in.EntryType) {
			return model.Invalid("entry_type", "agent.one_of", "should be one of %s", strings.Join(EntryTypes, ", "))
		}
		op.Assign(&entry.Content, in.Content)
		op.Assign(&entry.Priority, in.Priority)
		op.Assign(&entry.Type, in.EntryType)
		if err := in.assignTo(entry); err != nil {
			return err
		}
		return tx.SaveEntry(book, entry)
	})
}

type DeleteEntry struct{ EntryRef }

func (DeleteEntry) Spec() op.Spec {
	return writes(op.Deletes, "web_delete_world_book_entry", "Delete one entry of a world book, for good.")
}

func (in DeleteEntry) Run(ctx context.Context, _ *Service, r *op.Request) (EntryRef, error) {
	return in.change(ctx, r, (*db.Tx).DeleteEntry)
}

type GetEntry struct{ EntryRef }

type EntryResult struct {
	WorldBook model.WorldBook `json:"world_book"`
	Entry     model.Entry     `json:"entry"`
}

func (GetEntry) Spec() op.Spec { return reads("agent_get_entry", "Get one entry of a world book.") }

func (in GetEntry) Run(ctx context.Context, _ *Service, r *op.Request) (out EntryResult, err error) {
	err = r.Read(ctx, func(tx *db.Tx) error {
		out.WorldBook, out.Entry, err = in.find(tx, r.Namespace())
		return err
	})
	return out, err
}

type MatchEntries struct {
	BookRef
	Text        string `json:"text,omitzero" jsonschema:"maxLength=20000"`
	CharacterID string `json:"character_id,omitzero" jsonschema:"pattern=^[a-zA-Z0-9_-]{0\\,128}$" doc:"Who {{char}} stands for. The book's first character when left out."`
}

type EntryMatches struct {
	// Active are in the order in which they claim room.
	Active []Activation `json:"active"`
	// Blocked are those that the text touches but does not activate.
	Blocked []Activation `json:"blocked"`
}

func (MatchEntries) Spec() op.Spec {
	return reads("agent_match_entries",
		"Show which entries of a world book a text activates, and why, as if the book were enabled.")
}

func (in MatchEntries) Run(ctx context.Context, _ *Service, r *op.Request) (out EntryMatches, err error) {
	_, err = view(ctx, r, (*db.Tx).WorldBook, in.BookID, func(tx *db.Tx, book *model.WorldBook) (err error) {
		card, err := cardOrNone(tx, r.Namespace(), in.CharacterIn(book))
		if err != nil {
			return err
		}
		out, err = newScanner(in.Text, nil, castOf(&model.Session{}, &card, "")).scan(tx, []model.WorldBook{*book})
		return err
	})
	out.shorten(model.PageBytes)
	return out, err
}

// CharacterIn is the id of the character that the text is tried as, if any.
func (in MatchEntries) CharacterIn(book *model.WorldBook) string {
	if in.CharacterID == "" && len(book.CharacterIDs) > 0 {
		return book.CharacterIDs[0]
	}
	return in.CharacterID
}

// shorten leaves only the start of each content once maxBytes are used, so that every match is still named.
func (m EntryMatches) shorten(maxBytes int) {
	room := model.Window{MaxBytes: maxBytes}.Room()
	for _, activations := range [][]Activation{m.Active, m.Blocked} {
		for i := range activations {
			entry := &activations[i].Entry
			if room.Take(len(entry.Content)) || activations[i].shortened {
				continue
			}
			start := model.Preview(entry.Content, db.SearchPreview)
			activations[i].shortened = start != entry.Content
			entry.Content = strings.Clone(start) // Lets go of the rest.
		}
	}
}
