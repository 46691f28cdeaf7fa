package db

import (
	"database/sql"
	"errors"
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
