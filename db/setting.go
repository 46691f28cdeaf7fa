package db

import (
	"context"
	"database/sql"
	"errors"

	"github.com/go-json-experiment/json"
)

// Setting returns a value that holds for the whole installation, or "" when it is unset.
func (tx *Tx) Setting(name string) (string, error) {
	value, err := one(tx, column[string], `SELECT value FROM settings WHERE name = ?`, name)
	if errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	return value, err
}

// SetSetting stores a value that holds for the whole installation.
func (tx *Tx) SetSetting(name, value string) error {
	return tx.exec(`INSERT INTO settings (name, value) VALUES (?, ?)
		ON CONFLICT (name) DO UPDATE SET value = excluded.value`, name, value)
}

func (tx *Tx) deleteSetting(name string) error {
	return tx.exec(`DELETE FROM settings WHERE name = ?`, name)
}

// jsonSetting lays a setting that is stored as JSON over its defaults.
func jsonSetting[T any](tx *Tx, name string, value T) (T, error) {
	stored, err := tx.Setting(name)
	if err == nil && stored != "" {
		err = json.Unmarshal([]byte(stored), &value)
	}
	return value, err
}

func (tx *Tx) setJSONSetting(name string, value any) error {
	stored, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return tx.SetSetting(name, string(stored))
}

// Once runs fn in a write the first time that any process asks for name, and never again.
func (s *Store) Once(ctx context.Context, name string, fn func(*Tx) error) error {
	done := func(tx *Tx) (string, error) { return tx.Setting(name) }
	at, err := Get(ctx, s, done)
	if at != "" || err != nil {
		return err
	}
	return s.Write(ctx, func(tx *Tx) error {
		at, err := done(tx)
		if at != "" || err != nil {
			return err
		}
		if err := fn(tx); err != nil {
			return err
		}
		return tx.SetSetting(name, "done")
	})
}
