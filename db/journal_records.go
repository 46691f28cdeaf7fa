package db

import (
	"reflect"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
)

// auditedTables are those of an agent's records, which the trail names but never quotes.
var auditedTables = map[string]model.AuditKind{
	"characters": model.AuditCharacter, "world_books": model.AuditBook,
	"sessions": model.AuditChat, "memories": model.AuditMemory, "documents": model.AuditDocument,
}

// derivedColumns follow from others.
var derivedColumns = []string{"size", "preview", "expires_at"}

// titleIsText reports whether a kind's names are an agent's text, which must not outlive their record.
func titleIsText(kind model.AuditKind) bool {
	return kind == model.AuditChat || kind == model.AuditMemory || kind == model.AuditDocument
}

// recordNote is a record that an audited write has met.
type recordNote struct {
	kind model.AuditKind
	// read and written are its cells at those times, or nil.
	read, written []cell
	removed       bool
}

// note returns nil for a record that the journal does not follow.
func (t *table[T]) note(tx *Tx, id string) *recordNote {
	j := tx.journal
	kind := auditedTables[t.name]
	if j == nil || kind == "" {
		return nil
	}
	if j.records == nil {
		j.records = map[string]*recordNote{}
	}
	if j.records[id] == nil || j.records[id].kind != kind {
		j.records[id] = &recordNote{kind: kind}
	}
	return j.records[id]
}

func (t *table[T]) noteRead(tx *Tx, row T) {
	note := t.note(tx, t.record(&row).ID)
	if note != nil && note.read == nil && note.written == nil {
		note.read = t.cells(&row)
	}
}

// noteWritten also keeps an old title from living on in the trail.
func (t *table[T]) noteWritten(tx *Tx, owner any, row T) error {
	r := t.record(&row)
	cells := t.cells(&row)
	note := t.note(tx, r.ID)
	if note != nil {
		note.written = cells
	}
	sameName := note != nil && nameIn(note.read) == nameIn(cells)
	if r.Seq == 0 || sameName || !titleIsText(auditedTables[t.name]) {
		return nil
	}
	return tx.exec(`UPDATE audit_entries SET name = ? WHERE namespace = ? AND subject = ? AND name <> ''`,
		model.Head(nameIn(cells), maxAuditValue), owner, r.ID)
}

// forgetTitle notes that a record is about to be removed, and takes a title that is text out of the trail.
func (t *table[T]) forgetTitle(tx *Tx, owner any, seq int64) error {
	kind := auditedTables[t.name]
	if kind == "" {
		return nil
	}
	id, err := one(tx, column[string], "SELECT coalesce((SELECT id FROM "+t.name+" WHERE seq = ?), '')", seq)
	if err != nil {
		return err
	}
	note := t.note(tx, id)
	if note != nil {
		note.removed = true
	}
	if !titleIsText(kind) {
		return nil
	}
	return tx.exec(`UPDATE audit_entries SET name = '' WHERE namespace = ? AND subject = ?`, owner, id)
}

func nameIn(cells []cell) string {
	for _, c := range cells {
		name, isText := c.field.(*string)
		if isText && (c.column == "name" || c.column == "title") {
			return *name
		}
	}
	return ""
}

func (j *journal) wroteRecords() bool {
	for _, note := range j.records {
		if note.written != nil {
			return true
		}
	}
	return false
}

// describeRecord completes an entry whose subject is a record's id, or ID/PART for a part of the record.
func (j *journal) describeRecord(entry *model.AuditEntry) {
	id, _, isPart := strings.Cut(entry.Subject, "/")
	note := j.records[id]
	if note == nil {
		return
	}
	entry.Kind = note.kind
	if note.removed {
		entry.Action = model.AuditDeleted
		entry.Fields = ""
	}
	// A title is erased by the record's own id, which would miss the entries of its parts.
	if (note.removed || isPart) && titleIsText(note.kind) {
		return
	}
	latest := note.written
	if latest == nil {
		latest = note.read
	}
	entry.Name = model.Head(nameIn(latest), maxAuditValue)
	changed := note.changedColumns()
	if len(changed) > 0 && !isPart {
		entry.Fields = strings.Join(changed, ", ")
	}
}

func (n *recordNote) changedColumns() (columns []string) {
	if len(n.read) != len(n.written) {
		return nil
	}
	for i, c := range n.written {
		if !c.computed && !slices.Contains(derivedColumns, c.column) && !reflect.DeepEqual(c.field, n.read[i].field) {
			columns = append(columns, c.column)
		}
	}
	return columns
}
