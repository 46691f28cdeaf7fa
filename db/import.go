package db

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/catflap/catflap/db/model"
)

// importLease is how long an import on another node may be silent before it counts as dead.
const importLease = time.Minute

// Import is an unfinished import that is stored in many transactions. A namespace has at most one.
type Import struct {
	Namespace, ID string
	// UserID is the person whose own its memories and chats become, if any.
	UserID    string
	renewedAt model.Time
}

// ImportSlice lists the records that one transaction of an import wrote.
type ImportSlice struct {
	Position int
	Records  []ImportedRecord
}

// ImportedRecord names a record of agent data.
type ImportedRecord struct {
	Kind string `json:"kind"`
	ID   string `json:"id"`
	// Before is the record that it replaced, encoded, and empty if it was created.
	Before []byte `json:"before,omitempty"`
}

// LockImport takes the lock that shows an import's process to be alive. unlock is nil if the import is, or may
// be, at work elsewhere.
func (s *Store) LockImport(i Import) (unlock func(), err error) {
	path := filepath.Join(s.dir, "import-"+i.ID+".lock")
	_, err = os.Stat(path)
	onAnotherNode := err != nil && s.Host() != ""
	if onAnotherNode && time.Since(i.renewedAt.Std()) < importLease {
		return nil, nil
	}
	lock := newLock(path)
	locked, err := lock.TryLock()
	if !locked {
		return nil, err
	}
	return func() { _ = errors.Join(lock.Close(), os.Remove(path)) }, nil
}

// Imports lists the unfinished imports.
func (tx *Tx) Imports() ([]Import, error) {
	return all(tx, func(i *Import) []any { return []any{&i.Namespace, &i.ID, &i.UserID, &i.renewedAt} },
		`SELECT namespace, id, user_id, renewed_at FROM imports`)
}

// BeginImport reports false while the namespace has another.
func (tx *Tx) BeginImport(i Import) (bool, error) {
	added, err := tx.change(`INSERT INTO imports (namespace, id, user_id, renewed_at) VALUES (?, ?, ?, ?)
		ON CONFLICT DO NOTHING`, i.Namespace, i.ID, i.UserID, int64(model.Now()))
	return added == 1, err
}

// RenewImport fails once the import is being taken back, so that it can add nothing more.
func (tx *Tx) RenewImport(i Import) error {
	renewed, err := tx.change(`UPDATE imports SET renewed_at = ? WHERE namespace = ? AND id = ? AND renewed_at > 0`,
		int64(model.Now()), i.Namespace, i.ID)
	if err == nil && renewed == 0 {
		return model.Errorf(model.SaveFailed, "imports.taken_back", "the import stalled and was taken back; run it again")
	}
	return err
}

// AbandonImport marks an import as being taken back.
func (tx *Tx) AbandonImport(i Import) error {
	return tx.exec(`UPDATE imports SET renewed_at = 0 WHERE namespace = ? AND id = ?`, i.Namespace, i.ID)
}

// EndImport forgets an import, whether it is complete or wholly taken back.
func (tx *Tx) EndImport(i Import) error {
	if err := tx.exec(`DELETE FROM import_slices WHERE import_id = ?`, i.ID); err != nil {
		return err
	}
	return tx.exec(`DELETE FROM imports WHERE namespace = ? AND id = ?`, i.Namespace, i.ID)
}

// SaveImportSlice stores a slice, or removes one that has no records.
func (tx *Tx) SaveImportSlice(i Import, slice ImportSlice) error {
	if len(slice.Records) == 0 {
		return tx.exec(`DELETE FROM import_slices WHERE import_id = ? AND position = ?`, i.ID, slice.Position)
	}
	return tx.exec(`INSERT INTO import_slices (import_id, position, records) VALUES (?, ?, ?)
		ON CONFLICT (import_id, position) DO UPDATE SET records = excluded.records`,
		i.ID, slice.Position, asJSON(&slice.Records))
}

// LastImportSlice has no records when no slice is left.
func (tx *Tx) LastImportSlice(i Import) (ImportSlice, error) {
	slice, err := one(tx, func(s *ImportSlice) []any { return []any{&s.Position, asJSON(&s.Records)} },
		`SELECT position, records FROM import_slices WHERE import_id = ? ORDER BY position DESC LIMIT 1`, i.ID)
	if errors.Is(err, sql.ErrNoRows) {
		return slice, nil
	}
	return slice, err
}
