package db

import (
	"cmp"
	"database/sql"
	"errors"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
)

// cell ties a column to a field, for reading and for writing.
type cell struct {
	column string
	field  any
	// computed cells are read and never written; their column may be an expression.
	computed bool
}

func stored(column string, field any) cell   { return cell{column: column, field: field} }
func computed(column string, field any) cell { return cell{column, field, true} }

// table reads and writes one kind of model.Record. Its rows belong to an owner: a namespace's
// name, or the seq of a parent row.
type table[T any] struct {
	name, owner string
	kind        model.Phrase
	record      func(*T) *model.Record
	cells       func(*T) []cell
	// isPersonal is set where a row may be private to a person.
	isPersonal bool

	columns, selectOne, insert, update string
}

func newTable[T any, P interface {
	*T
	Base() *model.Record
}](name string, kind model.Phrase, owner string, cells func(*T) []cell) *table[T] {
	t := &table[T]{name: name, kind: kind, owner: owner, cells: cells, record: func(row *T) *model.Record {
		return P(row).Base()
	}}
	t.prepareStatements()
	return t
}

func (t *table[T]) prepareStatements() {
	read := []string{"seq", "id", "revision", "created_at", "updated_at"}
	written := []string{"revision", "created_at", "updated_at"}
	for _, c := range t.cells(new(T)) {
		read = append(read, c.column)
		if !c.computed {
			written = append(written, c.column)
		}
	}
	inserted := slices.Concat(written, []string{"extra", t.owner, "id"})
	userID := "''"
	if t.isPersonal {
		userID = "user_id"
		read = append(read, "user_id <> ''")
		inserted = append(inserted, "user_id")
	}
	t.columns = strings.Join(read, ", ")
	t.selectOne = "SELECT " + t.columns + ", extra, " + userID + " FROM " + t.name +
		" WHERE " + t.owner + " = ? AND id = ?"
	t.insert = "INSERT INTO " + t.name + " (" + strings.Join(inserted, ", ") + ") VALUES (?" +
		strings.Repeat(", ?", len(inserted)-1) + ")"
	t.update = "UPDATE " + t.name + " SET " + strings.Join(written, " = ?, ") +
		" = ?, extra = coalesce(?, extra) WHERE seq = ?"
}

func (t *table[T]) fields(row *T) []any {
	r := t.record(row)
	list := []any{&r.Seq, &r.ID, &r.Revision, &r.CreatedAt, &r.UpdatedAt}
	for _, c := range t.cells(row) {
		list = append(list, c.field)
	}
	if t.isPersonal {
		list = append(list, &r.Private)
	}
	return list
}

func (t *table[T]) fieldsWithExtra(row *T) []any {
	return append(t.fields(row), rawColumn{&t.record(row).Extra})
}

func (t *table[T]) get(tx *Tx, owner any, id string) (T, error) {
	var userID string
	row, err := one(tx, func(row *T) []any { return append(t.fieldsWithExtra(row), &userID) }, t.selectOne, owner, id)
	if err == nil && t.isPersonal && !tx.sees(userID, t.record(&row)) {
		row = *new(T)
		err = sql.ErrNoRows
	}
	t.record(&row).Namespace, _ = owner.(string)
	if err == nil && tx.journal != nil {
		t.noteRead(tx, row)
	}
	return row, orMissing(err, t.kind, id)
}

// find returns the owner's rows that match, without their Extra. tail follows the condition.
func (t *table[T]) find(tx *Tx, owner any, match *conditions, tail string, args ...any) ([]T, error) {
	query, matched := t.selectWhere(tx, owner, match)
	rows, err := all(tx, t.fields, query+" "+tail, append(matched, args...)...)
	return t.placed(rows, owner), err
}

// findPage is find for a page. cut reports that the window's bytes ended it.
func (t *table[T]) findPage(
	tx *Tx, owner any, match *conditions, order string, window model.Window,
) (rows []T, cut bool, err error) {
	query, args := t.selectWhere(tx, owner, match)
	rows, cut, err = windowRows(tx, t.fields, window, query+" "+order, args...)
	return t.placed(rows, owner), cut, err
}

func (t *table[T]) selectWhere(tx *Tx, owner any, match *conditions) (query string, args []any) {
	var selects []string
	for _, part := range t.partitions(tx, match) {
		selects = append(selects, "SELECT "+t.columns+" FROM "+t.name+" WHERE "+t.owner+" = ?"+part.sql)
		args = append(append(args, owner), part.args...)
	}
	return strings.Join(selects, " UNION ALL "), args
}

// placed gives rows their namespace.
func (t *table[T]) placed(rows []T, owner any) []T {
	for i := range rows {
		t.record(&rows[i]).Namespace, _ = owner.(string)
	}
	return rows
}

func (t *table[T]) window(tx *Tx, namespace string, match *conditions, listing model.Listing) ([]T, bool, error) {
	order := "ORDER BY created_at, seq"
	if listing.ByActivity {
		order = "ORDER BY active_at DESC, seq DESC"
	} else if listing.Newest {
		order = "ORDER BY created_at DESC, seq DESC"
	}
	return t.findPage(tx, namespace, match, order, listing.Window)
}

// list returns a page of a namespace's rows, and how many there are on all pages.
func (t *table[T]) list(tx *Tx, namespace string, match *conditions, listing model.Listing) ([]T, int, error) {
	rows, cut, err := t.window(tx, namespace, match, listing)
	if err != nil || isLastPage(len(rows), cut, listing.Window) {
		return rows, listing.Offset + len(rows), err
	}
	total, err := t.count(tx, namespace, match)
	return rows, total, err
}

// listMost is list for a match that leaves out few rows. It counts those, which rest must describe.
func (t *table[T]) listMost(
	tx *Tx, namespace string, match, rest *conditions, listing model.Listing,
) ([]T, int, error) {
	rows, _, err := t.window(tx, namespace, match, listing)
	if err != nil {
		return nil, 0, err
	}
	total, err := t.total(tx, namespace)
	if err != nil {
		return nil, 0, err
	}
	leftOut, err := t.count(tx, namespace, rest)
	return rows, total - leftOut, err
}

func (t *table[T]) count(tx *Tx, owner any, match *conditions) (total int, err error) {
	if match.sql == "" && t.owner == "namespace" {
		return t.total(tx, owner.(string))
	}
	for _, part := range t.partitions(tx, match) {
		rows, err := one(tx, column[int], "SELECT count(*) FROM "+t.name+" WHERE "+t.owner+" = ?"+part.sql,
			append([]any{owner}, part.args...)...)
		if err != nil {
			return 0, err
		}
		total += rows
	}
	return total, nil
}

// locate completes a record that is about to be saved, and leaves its Seq zero if it is new.
func (t *table[T]) locate(tx *Tx, owner any, r *model.Record) error {
	r.Seq = 0
	r.Revision = 0
	if r.ID == "" {
		r.ID = model.NewID()
	} else {
		if !model.ValidID(r.ID) {
			return model.Invalid("id", "db.pattern", "should match pattern '%s'", model.IDPattern)
		}
		old, err := one(tx, func(r *model.Record) []any { return []any{&r.Seq, &r.Revision, &r.CreatedAt} },
			"SELECT seq, revision, created_at FROM "+t.name+" WHERE "+t.owner+" = ? AND id = ?", owner, r.ID)
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		r.Seq = old.Seq
		r.Revision = old.Revision
		r.CreatedAt = cmp.Or(r.CreatedAt, old.CreatedAt)
	}
	now := model.Now()
	r.Revision++
	r.CreatedAt = cmp.Or(r.CreatedAt, now)
	r.UpdatedAt = cmp.Or(r.UpdatedAt, now)
	if t.isPersonal {
		return t.claim(tx, owner.(string), r)
	}
	return nil
}

// put writes a row that locate has completed.
func (t *table[T]) put(tx *Tx, owner any, row *T) (err error) {
	if err := t.noteWritten(tx, owner, *row); err != nil {
		return err
	}
	r := t.record(row)
	args := append(make([]any, 0, 24), r.Revision, int64(r.CreatedAt), int64(r.UpdatedAt))
	for _, c := range t.cells(row) {
		if !c.computed {
			args = append(args, c.field)
		}
	}
	args = append(args, rawColumn{&r.Extra})
	if r.Seq != 0 {
		return tx.exec(t.update, append(args, r.Seq)...)
	}
	args = append(args, owner, r.ID)
	if t.isPersonal {
		args = append(args, tx.ownerOf(r))
	}
	r.Seq, err = tx.insert(t.insert, args...)
	if err != nil {
		return err
	}
	return t.tally(tx, owner, tx.ownerOf(r), 1)
}

func (t *table[T]) save(tx *Tx, owner any, row *T) error {
	if err := t.locate(tx, owner, t.record(row)); err != nil {
		return err
	}
	return t.put(tx, owner, row)
}

func (t *table[T]) remove(tx *Tx, owner any, seq int64) error {
	if err := t.forgetTitle(tx, owner, seq); err != nil {
		return err
	}
	removed, err := tx.change("DELETE FROM "+t.name+" WHERE seq = ?", seq)
	if err != nil {
		return err
	}
	return t.tally(tx, owner, shared, -removed)
}

func (t *table[T]) tally(tx *Tx, owner any, userID string, change int64) error {
	if t.owner != "namespace" {
		return nil
	}
	return tx.tally(owner.(string), t.tallyName(userID), change)
}
