package agent

import (
	"context"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/invopop/jsonschema"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// List is given as an array, or as one text with commas. Nil means that it was not given.
type List []string

// JSONSchema describes both forms.
func (List) JSONSchema() *jsonschema.Schema {
	return &jsonschema.Schema{
		AnyOf: []*jsonschema.Schema{{Type: "string"}, {Type: "array", Items: &jsonschema.Schema{Type: "string"}}},
	}
}

// UnmarshalJSON implements json.Unmarshaler.
func (l *List) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		err := json.Unmarshal(data, (*[]string)(l))
		*l = slices.DeleteFunc(*l, isBlank)
		return err
	}
	var text string
	err := json.Unmarshal(data, &text)
	*l = List{}
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == '，' }) {
		if !isBlank(item) {
			*l = append(*l, strings.TrimSpace(item))
		}
	}
	return err
}

func (l List) assignTo(field *[]string) {
	if l != nil {
		*field = l
	}
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// filled refuses a name or title that shows as nothing.
func filled(field, text string) error {
	if isBlank(text) {
		return model.Invalid(field, "agent.empty", "must not be empty")
	}
	return nil
}

func filledIfGiven(field string, text *string) error {
	if text == nil {
		return nil
	}
	return filled(field, *text)
}

// Paging selects a page of a list.
type Paging struct {
	Contains string `json:"contains,omitzero" jsonschema:"maxLength=200" doc:"Only names or titles that hold this text."`
	Newest   bool   `json:"newest_first,omitzero"`
	Limit    int    `json:"limit,omitzero" jsonschema:"minimum=1,maximum=10000,default=1000"`
	Offset   int    `json:"offset,omitzero" jsonschema:"minimum=0"`
}

func (p Paging) listing() model.Listing {
	return model.Listing{Window: model.PageAt(p.Offset, p.Limit), Text: p.Contains, Newest: p.Newest}
}

// Page says how much of a list a result holds.
type Page struct {
	Count int `json:"count"`
	Total int `json:"total"`
	// NextOffset is set while more remain.
	NextOffset int `json:"next_offset,omitzero"`
}

func pageOf(offset, count, total int) Page {
	return Page{Count: count, Total: total, NextOffset: model.Window{Offset: offset}.NextOffset(count, total)}
}

// Edit lets an update name the state that it was made from.
type Edit struct {
	IfRevision int64 `json:"if_revision,omitzero" jsonschema:"minimum=0" doc:"Refuse if the revision is no longer this one."`
}

// begin refuses an edit of a stale state, and otherwise marks the record as changed now.
func (e Edit) begin(kind model.Phrase, record *model.Record) error {
	if e.IfRevision != 0 && e.IfRevision != record.Revision {
		return op.ChangedMeanwhile(kind.Text)
	}
	record.UpdatedAt = model.Now()
	return nil
}

// finder is a method of db.Tx that finds a record by namespace and id.
type finder[T any] func(tx *db.Tx, namespace, id string) (T, error)

// view reads one record of the caller's namespace, and whatever fn reads with it.
func view[T any](
	ctx context.Context, r *op.Request, find finder[T], id string, fn func(*db.Tx, *T) error,
) (found T, err error) {
	err = r.Read(ctx, func(tx *db.Tx) error {
		found, err = find(tx, r.Namespace(), id)
		if err != nil || fn == nil {
			return err
		}
		return fn(tx, &found)
	})
	return found, err
}

// change runs fn on one record of the caller's namespace, as an audited write.
func change[T any](
	ctx context.Context, r *op.Request, find finder[T], id string, fn func(*db.Tx, *T) error,
) (found T, err error) {
	err = r.Write(ctx, func(tx *db.Tx) (string, error) {
		found, err = find(tx, r.Namespace(), id)
		if err != nil {
			return "", err
		}
		return id, fn(tx, &found)
	})
	return found, err
}

func reads(name, description string) op.Spec {
	return op.Spec{Name: name, Description: description, Scope: model.WebRead, Effect: op.Reads}
}

func writes(effect op.Effect, name, description string) op.Spec {
	return op.Spec{Name: name, Description: description, Scope: model.WebWrite, Effect: effect}
}

const onlyGiven = ` Fields left out stay as they are; "" or [] clears one.`
