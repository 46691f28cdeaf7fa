package db

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

const (
	backupToken   = "the token"
	adminPassword = "密码 correct horse"
)

// seedFolder adds a server with two keys and a credential, and wraps the secret key both ways.
func seedFolder(t *testing.T, store *Store) (sealed []byte) {
	t.Helper()
	sealed, err := store.Vault().Seal([]byte("backend-credential"))
	noError(t, err)
	wrap, err := store.Vault().Wrap(adminPassword)
	noError(t, errors.Join(err, store.SetBackupToken(t.Context(), backupToken)))
	noError(t, store.Write(t.Context(), func(tx *Tx) error {
		return errors.Join(tx.SaveKeyWrap("user:1", wrap),
			tx.exec(`INSERT INTO servers (id, namespace, unique_key, name, description, log_bodies, tool_search,
				live_release, revision, applied_digest, created_at, updated_at)
				VALUES ('s', '', 'shop', 'Shop', '', 0, 0, 1, 1, '', 1, 1)`),
			tx.exec(`INSERT INTO tool_specs VALUES ('t', '', 'g', 'query', 1, 0)`),
			tx.exec(`INSERT INTO tool_spec_versions VALUES ('t', 1, '', '{}', '{}', 1, '')`),
			tx.exec(`INSERT INTO releases (server_id, number, note, created_at, created_by)
				VALUES ('s', 1, '', 1, '')`),
			tx.exec(`INSERT INTO bindings VALUES ('s', 1, 0, 't', 1, '{}', ?, NULL)`, sealed),
			seedKey(tx, "kept"), seedKey(tx, "leaked"))
	}))
	return sealed
}

func seedKey(tx *Tx, name string) error {
	return tx.exec(`INSERT INTO access_keys (id, server_id, name, hash, scopes, tools, expires_at, rate_per_minute,
		applied, created_at, last_used_at, revoked_at) VALUES (?, 's', ?, ?, '[]', '[]', 0, 0, 0, 1, 0, 0)`, name, name,
		[]byte(name))
}

func backupOf(t *testing.T, store *Store) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "备份 #1.zip")
	_, err := store.Backup(t.Context(), path, "")
	noError(t, err)
	return path
}

func typing(passwords ...string) func(int) (string, error) {
	return func(attempt int) (string, error) { return append(passwords, "")[attempt-1], nil }
}

func keyNames(t *testing.T, dir, condition string) []string {
	t.Helper()
	store := storeIn(t, dir)
	names, err := Get(t.Context(), store, func(tx *Tx) ([]string, error) {
		return all(tx, column[string], `SELECT name FROM access_keys WHERE `+condition+` ORDER BY name`)
	})
	noError(t, errors.Join(err, store.Close()))
	return names
}

func contentOf(t *testing.T, path ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	noError(t, err)
	return content
}

func TestRestoreRecoversTheKey(t *testing.T) {
	origin := storeIn(t, t.TempDir())
	sealed := seedFolder(t, origin)
	backup := backupOf(t, origin)
	for _, secret := range [][]byte{
		[]byte("backend-credential"), []byte(backupToken), origin.vault.key, origin.vault.Derive("x"),
	} {
		if bytes.Contains(contentOf(t, backup), secret) {
			t.Errorf("the snapshot holds %q", secret)
		}
	}

	for name, c := range map[string]struct {
		unlock           Unlock
		variable, source string
	}{
		"token": {unlock: Unlock{BackupToken: backupToken}, source: "the backup token"},
		"password": {
			unlock: Unlock{
				BackupToken: "wrong", AskPassword: typing("typo", adminPassword),
			}, source: "an administrator's password",
		},
		"key":     {variable: string(contentOf(t, origin.dir, KeyFileName)), source: KeyVariable},
		"nothing": {unlock: Unlock{AskPassword: typing("typo")}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv(KeyVariable, c.variable)
			dir := filepath.Join(t.TempDir(), "new")
			report, err := Restore(t.Context(), Location{Dir: dir}, backup, c.unlock)
			noError(t, err)
			_, err = storeIn(t, dir).Vault().Open(sealed)
			recovered := c.source != ""
			if report.KeySource != c.source || report.KeptIn != "" || recovered != (err == nil) ||
				recovered != (len(report.Unreadable) == 0) {
				t.Errorf("%+v; opening a credential: %v", report, err)
			}
		})
	}
}

func TestRetiredTokenOpensNoLaterSnapshot(t *testing.T) {
	origin := storeIn(t, t.TempDir())
	seedFolder(t, origin)
	for _, next := range []string{"", "rotated"} {
		noError(t, errors.Join(origin.SetBackupToken(t.Context(), backupToken), origin.SetBackupToken(t.Context(),
			next)))
		report, err := Restore(t.Context(), Location{Dir: t.TempDir()}, backupOf(t, origin),
			Unlock{BackupToken: backupToken})
		if err != nil || report.KeySource != "" {
			t.Errorf("after changing the token to %q: %+v, %v", next, report, err)
		}
	}
}

func TestRestoreKeepsRevocationsAndCanBeUndone(t *testing.T) {
	dir := t.TempDir()
	store := storeIn(t, dir)
	seedFolder(t, store)
	backup := backupOf(t, store)
	noError(t, store.Write(t.Context(), func(tx *Tx) error {
		return errors.Join(seedKey(tx, "later"), seedKey(tx, "leaked later"),
			tx.exec(`UPDATE access_keys SET revoked_at = 5 WHERE name LIKE 'leaked%'`))
	}))
	_, err := Restore(t.Context(), Location{Dir: dir}, backup, Unlock{})
	errorSays(t, err, "is in use")

	// What a killed process leaves: its last commits are only in the log.
	crashed := t.TempDir()
	for _, name := range []string{FileName, FileName + "-wal", KeyFileName} {
		noError(t, copyDurably(filepath.Join(dir, name), filepath.Join(crashed, name)))
	}
	report, err := Restore(t.Context(), Location{Dir: crashed}, backup, Unlock{})
	noError(t, err)
	live := keyNames(t, crashed, "revoked_at = 0")
	revoked := keyNames(t, crashed, "revoked_at = 5")
	if report.KeptRevoked != 1 || !slices.Equal(live, []string{"kept"}) ||
		!slices.Equal(revoked, []string{"leaked", "leaked later"}) {
		t.Errorf("%+v: live %v, revoked %v", report, live, revoked)
	}

	elsewhere := t.TempDir()
	report, err = Restore(t.Context(), Location{Dir: elsewhere}, filepath.Join(report.KeptIn, FileName), Unlock{})
	noError(t, err)
	if live := keyNames(t, elsewhere, "revoked_at = 0"); !slices.Equal(live, []string{"kept", "later"}) ||
		report.KeySource == "" {
		t.Errorf("after undoing: %+v, live %v", report, live)
	}
}

func TestRestoreKeepsADamagedDatabaseAndItsKey(t *testing.T) {
	origin := storeIn(t, t.TempDir())
	seedFolder(t, origin)
	dir := t.TempDir()
	replaced := map[string][]byte{
		FileName: bytes.Repeat([]byte("damage"), 999), FileName + "-wal": []byte("torn"), KeyFileName: []byte("old"),
	}
	for name, content := range replaced {
		noError(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	report, err := Restore(t.Context(), Location{Dir: dir}, backupOf(t, origin), Unlock{BackupToken: backupToken})
	noError(t, err)
	for name, content := range replaced {
		if !bytes.Equal(contentOf(t, report.KeptIn, name), content) {
			t.Errorf("%s was not kept as it was", name)
		}
	}
	if report.RevocationsUnread == nil || len(keyNames(t, dir, "true")) != 2 {
		t.Errorf("%+v", report)
	}
}

func TestRestoreRefusesBadFiles(t *testing.T) {
	dir := t.TempDir()
	store := storeIn(t, dir)
	seedFolder(t, store)
	good := contentOf(t, backupOf(t, store))
	noError(t, store.Write(t.Context(), func(tx *Tx) error {
		return tx.exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (99999, 1)`)
	}))
	newer := contentOf(t, backupOf(t, store))
	noError(t, store.Close())
	before := contentOf(t, dir, FileName)

	overwritten := func(at int, with []byte) []byte {
		return slices.Concat(good[:at], with, good[at+len(with):])
	}
	for _, c := range []struct {
		says    string
		content []byte
	}{
		{"it is empty", nil},
		{"backup token is not matched", []byte("backup token is not matched")},
		{"compressed archive", []byte("PK\x03\x04")},
		{"not a SQLite database", []byte("<html>")},
		{"other SQLite database", overwritten(applicationIDOffset, []byte("else"))},
		{"damaged or cut short", good[:len(good)/2]},
		{"damaged or cut short", good[:len(good)-100]},
		{"damaged or cut short", overwritten(4096*5, make([]byte, 4096))},
		{"upgrade Catflap", newer},
	} {
		path := filepath.Join(t.TempDir(), "backup.db")
		noError(t, os.WriteFile(path, c.content, 0o600))
		_, err := Restore(t.Context(), Location{Dir: dir}, path, Unlock{})
		errorSays(t, err, c.says)
	}
	leftovers, _ := filepath.Glob(filepath.Join(dir, "*re[ps]*"))
	if !bytes.Equal(contentOf(t, dir, FileName), before) || len(leftovers) > 0 {
		t.Errorf("a refused restore changed the folder; it left %v", leftovers)
	}
}

func TestBackupReplacesOnlyABackup(t *testing.T) {
	store := storeIn(t, t.TempDir())
	_, err := store.Backup(t.Context(), backupOf(t, store), "")
	noError(t, err)
	notes := filepath.Join(t.TempDir(), "notes.txt")
	noError(t, os.WriteFile(notes, []byte("mine"), 0o600))
	for path, says := range map[string]string{
		notes: "not a Catflap backup", t.TempDir(): "not a file", filepath.Join(t.TempDir(), "absent",
			"x.db"): "there is no folder",
		filepath.Join(store.dir, FileName): "data folder", filepath.Join(store.dir, KeyFileName): "data folder",
	} {
		_, err := store.Backup(t.Context(), path, "")
		errorSays(t, err, says)
	}
}

func TestSnapshotsLeaveNoFile(t *testing.T) {
	dir := t.TempDir()
	noneLeft := func(when string) {
		left, _ := filepath.Glob(filepath.Join(dir, snapshotPrefix+"*"))
		if len(left) > 0 {
			t.Errorf("%s: %v", when, left)
		}
	}
	noError(t, os.WriteFile(filepath.Join(dir, snapshotPrefix+"1"), []byte("half"), 0o600))
	store := storeIn(t, dir)
	noneLeft("after a killed process")
	backupOf(t, store)
	noneLeft("after a backup")
	gone, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := store.Snapshot(gone); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	noneLeft("after a cancelled one")
}
