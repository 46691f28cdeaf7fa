package db

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/catflap/catflap/db/model"
)

func noError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func errorSays(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got %v, want an error with %q", err, text)
	}
}

func storeIn(t testing.TB, dir string) *Store {
	t.Helper()
	store, err := Open(context.Background(), Location{Dir: dir})
	noError(t, err)
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func TestProcessesThatStartTogetherShareOneKey(t *testing.T) {
	dir := t.TempDir()
	vaults := make([]*Vault, 4)
	var starting sync.WaitGroup
	for i := range vaults {
		starting.Go(func() { vaults[i] = storeIn(t, dir).Vault() })
	}
	starting.Wait()
	sealed, err := vaults[0].Seal([]byte("hunter2"))
	noError(t, err)
	for _, v := range vaults {
		plain, err := v.Open(sealed)
		if err != nil || string(plain) != "hunter2" || !bytes.Equal(v.Derive("a"), vaults[0].Derive("a")) {
			t.Fatalf("another process read %q, %v", plain, err)
		}
	}
	if bytes.Contains(sealed, []byte("hunter2")) || bytes.Equal(vaults[0].Derive("a"), vaults[0].Derive("b")) {
		t.Error("the credential shows, or two labels share a key")
	}
	sealed[len(sealed)-1] ^= 1
	_, err = vaults[0].Open(sealed)
	errorSays(t, err, "damaged")
}

func TestKeyFromTheEnvironmentStaysOffTheDisk(t *testing.T) {
	dir := t.TempDir()
	t.Setenv(KeyVariable, "short")
	_, err := Open(t.Context(), Location{Dir: dir})
	errorSays(t, err, "64 hex digits")

	t.Setenv(KeyVariable, strings.Repeat("Ab", 32))
	noError(t, storeIn(t, dir).Vault().Lost())
	t.Setenv(KeyVariable, strings.Repeat("cd", 32))
	errorSays(t, storeIn(t, dir).Vault().Lost(), KeyVariable+" is not this database's key")
	if _, err := os.Stat(filepath.Join(dir, KeyFileName)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the key file: %v", err)
	}
}

func TestKeyFileSavedByAnEditor(t *testing.T) {
	dir := t.TempDir()
	storeIn(t, dir)
	path := filepath.Join(dir, KeyFileName)
	text, err := os.ReadFile(path)
	noError(t, err)
	noError(t, os.WriteFile(path, []byte("\ufeff"+strings.ToUpper(strings.TrimSpace(string(text)))+" \r\n\r\n"), 0o600))
	noError(t, storeIn(t, dir).Vault().Lost())
}

// loseKey leaves a folder with a credential and wraps, but no key.
func loseKey(t *testing.T) (dir string, sealed []byte) {
	dir = t.TempDir()
	store := storeIn(t, dir)
	sealed = seedFolder(t, store)
	noError(t, errors.Join(store.Close(), os.Remove(filepath.Join(dir, KeyFileName))))
	return dir, sealed
}

func TestLostKeyIsReportedAndRecovered(t *testing.T) {
	dir, sealed := loseKey(t)
	store := storeIn(t, dir)
	_, err := store.Vault().Open(sealed)
	errorSays(t, err, "secret.key is missing")
	_, err = store.Vault().Seal(nil)
	errorSays(t, err, "catflap secret-key recover")
	wrap, wrapErr := store.Vault().Wrap("new")
	if model.CodeOf(err) != model.Conflict || wrap != nil || wrapErr != nil || len(store.Vault().Derive("a")) != 32 {
		t.Errorf("code %s, wrap %x, %v", model.CodeOf(err), wrap, wrapErr)
	}
	unreadable, err := store.UnreadableCredentials(t.Context())
	if err != nil || len(unreadable) != 1 || unreadable[0].Owner != "server shop, tool query" {
		t.Errorf("unreadable: %v, %v", unreadable, err)
	}

	// Neither may cost the wraps that are the way back.
	noError(t, store.SetBackupToken(t.Context(), "another"))
	noError(t, store.Write(t.Context(), func(tx *Tx) error { return tx.SaveKeyWrap("user:1", wrap) }))
	if source, err := store.RecoverKey(t.Context(), Unlock{BackupToken: "another"}); source != "" || err != nil {
		t.Fatalf("a wrong token gave %q, %v", source, err)
	}
	_, err = store.RecoverKey(t.Context(), Unlock{AskPassword: typing(adminPassword)})
	noError(t, err)
	_, err = storeIn(t, dir).Vault().Open(sealed)
	noError(t, err)
}

func TestResetKey(t *testing.T) {
	dir, sealed := loseKey(t)
	running := storeIn(t, dir)
	_, err := ResetKey(t.Context(), Location{Dir: dir})
	errorSays(t, err, "is in use")
	noError(t, running.Close())

	if unreadable, err := ResetKey(t.Context(), Location{Dir: dir}); err != nil || len(unreadable) != 1 {
		t.Fatalf("unreadable: %v, %v", unreadable, err)
	}
	_, err = ResetKey(t.Context(), Location{Dir: dir})
	errorSays(t, err, "not lost")
	vault := storeIn(t, dir).Vault()
	noError(t, vault.Lost())
	_, err = vault.Open(sealed)
	errorSays(t, err, "enter it again")
}
