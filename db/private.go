package db

import (
	"database/sql"
	"errors"
	"slices"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/search"
)

// A memory or a chat is shared, or private to one person. A transaction sees what is shared and
// nothing else until As names a person. The tables and the search index both see to that, so no
// operation has a check to forget.

// shared is the user id of a row that belongs to nobody.
const shared = ""

// As returns the transaction as a person has it: it sees their memories and chats beside the
// shared ones, and those that it creates are theirs. An empty id is nobody.
func (tx *Tx) As(userID string) *Tx {
	return &Tx{ctx: tx.ctx, conn: tx.conn, person: userID, journal: tx.journal}
}

// AsOnly is As without what is shared.
func (tx *Tx) AsOnly(userID string) *Tx {
	own := tx.As(userID)
	own.withoutShared = true
	return own
}

// MetPrivate reports whether the transaction has looked up or written something private.
func (tx *Tx) MetPrivate() bool { return tx.metPrivate }

// owners are the user ids whose rows the transaction sees.
func (tx *Tx) owners() []string {
	if tx.withoutShared || tx.person == shared {
		return []string{tx.person}
	}
	return []string{shared, tx.person}
}

// ownerOf is the user id of a record that the transaction has read or saved.
func (tx *Tx) ownerOf(r *model.Record) string {
	if r.Private {
		return tx.person
	}
	return shared
}

// sees reports whether a row with a user id exists for this transaction, and marks its record.
func (tx *Tx) sees(userID string, r *model.Record) bool {
	if !slices.Contains(tx.owners(), userID) {
		return false
	}
	r.Private = userID != shared
	tx.metPrivate = tx.metPrivate || r.Private
	return true
}

// personal makes a table one whose rows have a user_id.
func (t *table[T]) personal() *table[T] {
	t.isPersonal = true
	t.prepareStatements()
	return t
}

// partitions splits a match into one for each owner. Each is a range of an index, already in order.
func (t *table[T]) partitions(tx *Tx, match *conditions) (parts []*conditions) {
	if !t.isPersonal {
		return []*conditions{match}
	}
	for _, userID := range tx.owners() {
		parts = append(parts, &conditions{" AND user_id = ?" + match.sql, append([]any{userID}, match.args...)})
	}
	return parts
}

// reach finds the key and the owner of a row that the transaction sees.
func (t *table[T]) reach(tx *Tx, namespace, id string) (r model.Record, err error) {
	var userID string
	r, err = one(tx, func(r *model.Record) []any { return []any{&r.Seq, &userID} },
		"SELECT seq, user_id FROM "+t.name+" WHERE namespace = ? AND id = ?", namespace, id)
	if err == nil && !tx.sees(userID, &r) {
		err = sql.ErrNoRows
	}
	if err != nil {
		return model.Record{}, orMissing(err, t.kind, id)
	}
	return r, nil
}

// claim settles whose a record is before it is saved. A new one is the transaction's person's,
// an old one keeps its owner, and somebody else's cannot be replaced.
func (t *table[T]) claim(tx *Tx, namespace string, r *model.Record) error {
	if r.Seq == 0 {
		tx.sees(tx.person, r)
		return tx.checkPerson()
	}
	old, err := t.reach(tx, namespace, r.ID)
	if model.CodeOf(err) == model.NotFound {
		return model.Errorf(model.Conflict, "db.id_taken", "the id %q is taken; use another", r.ID)
	}
	r.Private = old.Private
	return err
}

// checkPerson keeps a call that was under way when its person was deleted from leaving rows that nobody can reach.
func (tx *Tx) checkPerson() error {
	if tx.person == shared {
		return nil
	}
	_, err := one(tx, column[int], `SELECT 1 FROM users WHERE id = ?`, tx.person)
	return orMissing(err, model.Kind("user"), tx.person)
}

// tallyName is the name under which row_counts has an owner's rows.
func (t *table[T]) tallyName(userID string) string {
	if userID == shared {
		return t.name
	}
	return t.name + "/" + userID
}

// total is how many of a namespace's rows the transaction sees.
func (t *table[T]) total(tx *Tx, namespace string) (total int, err error) {
	if !t.isPersonal {
		return tx.tallied(namespace, t.name)
	}
	for _, userID := range tx.owners() {
		rows, err := tx.tallied(namespace, t.tallyName(userID))
		if err != nil {
			return 0, err
		}
		total += rows
	}
	return total, nil
}

// removeRecord is remove for a personal table.
func (t *table[T]) removeRecord(tx *Tx, r *model.Record) error {
	if err := t.forgetTitle(tx, r.Namespace, r.Seq); err != nil {
		return err
	}
	userID := tx.ownerOf(r)
	removed, err := tx.change("DELETE FROM "+t.name+" WHERE seq = ? AND user_id = ?", r.Seq, userID)
	if err != nil {
		return err
	}
	return tx.tally(r.Namespace, t.tallyName(userID), -removed)
}

// share gives a private row to its namespace. The caller indexes its texts again.
func (t *table[T]) share(tx *Tx, r *model.Record) error {
	moved, err := tx.change("UPDATE "+t.name+" SET user_id = '' WHERE seq = ? AND user_id = ?", r.Seq, tx.person)
	if err != nil {
		return err
	}
	r.Private = false
	return errors.Join(
		tx.tally(r.Namespace, t.tallyName(tx.person), -moved),
		tx.tally(r.Namespace, t.tallyName(shared), moved))
}

// hideOthers takes other people's passages out of an index, and so out of the rarity of words too: a
// score would otherwise show whether anybody has written a word in private.
func (x *openedIndex) hideOthers(admitted search.Set) error {
	var others, own search.Set
	if err := x.addLabelled(&others, labelOf(fieldOwner, shared)); err != nil {
		return err
	}
	if x.tx.person != shared {
		if err := x.addLabelled(&own, labelOf(fieldOwner, x.tx.person)); err != nil {
			return err
		}
	}
	others.Subtract(own)
	admitted.Subtract(others)
	if x.tx.withoutShared {
		admitted.Intersect(own)
	}
	x.Hide(others)
	return nil
}
