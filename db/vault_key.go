package db

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/catflap/catflap/db/model"
)

const (
	// KeyFileName is the secret key's name in the data folder.
	KeyFileName = "secret.key"
	// KeyVariable is the environment variable that may hold the key instead.
	KeyVariable = "CATFLAP_SECRET_KEY"

	keySize   = 32
	keyIDSize = 8
)

// secretKey is the root from which the keys for sealing and signing are derived.
type secretKey []byte

func newSecretKey() secretKey { return randomBytes(keySize) }

func randomBytes(n int) []byte {
	random := make([]byte, n)
	_, _ = rand.Read(random) // Documented never to fail.
	return random
}

func (k secretKey) derive(label string) []byte {
	mac := hmac.New(sha256.New, k)
	mac.Write([]byte(label))
	return mac.Sum(nil)
}

// id names the key without disclosing it. Every sealed value starts with it.
func (k secretKey) id() []byte { return k.derive("id")[:keyIDSize] }

func (k secretKey) is(id []byte) bool { return k != nil && bytes.Equal(k.id(), id) }

// newCipher is AES-256-GCM. Neither step can fail with a 32-byte key.
func newCipher(key []byte) cipher.AEAD {
	block, _ := aes.NewCipher(key)
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}

func parseKey(text, source string) (secretKey, error) {
	key, err := hex.DecodeString(strings.Trim(text, "\ufeff \t\r\n"))
	if err != nil || len(key) != keySize {
		return nil, model.Problemf("db.key_form", "%s should hold 64 hex digits", source)
	}
	return key, nil
}

// environmentKey returns nil when the variable is unset.
func environmentKey() (secretKey, error) {
	text := os.Getenv(KeyVariable)
	if text != "" {
		return parseKey(text, KeyVariable)
	}
	return nil, nil
}

func readKeyFile(dir string) (secretKey, error) {
	text, err := os.ReadFile(filepath.Join(dir, KeyFileName))
	if err != nil {
		return nil, err
	}
	return parseKey(string(text), KeyFileName)
}

func writeKeyFile(dir string, key secretKey) error {
	return writeDurably(filepath.Join(dir, KeyFileName), strings.NewReader(hex.EncodeToString(key)+"\n"))
}

// firstKey is the key for a database that has none: the given one, the file's, or a new one.
func firstKey(dir string, given secretKey) (secretKey, error) {
	if given != nil {
		return given, nil
	}
	key, err := readKeyFile(dir)
	if !errors.Is(err, fs.ErrNotExist) {
		return key, err
	}
	key = newSecretKey()
	return key, writeKeyFile(dir, key)
}

// findKey returns the key with an id, or says why it is lost.
func findKey(dir string, given secretKey, id []byte) (secretKey, error) {
	if given.is(id) {
		return given, nil
	}
	key, err := readKeyFile(dir)
	var cause model.Phrase
	switch {
	case key.is(id):
		return key, nil
	case given != nil:
		cause = model.Phrasef("db.key_wrong", "%s is not this database's key", KeyVariable)
	case err == nil:
		cause = model.Phrasef("db.key_wrong", "%s is not this database's key", KeyFileName)
	case errors.Is(err, fs.ErrNotExist):
		cause = model.Phrasef("db.key_missing", "%s is missing and %s is unset", KeyFileName, KeyVariable)
	default:
		cause = model.Phrasef("db.key_unreadable", "%s cannot be read as a key", KeyFileName)
	}
	return nil, model.Errorf(model.Conflict, "db.key_lost", "credentials cannot be read or saved: %s; "+
		`put the key back or run "catflap secret-key recover" (or "reset" to start afresh), then restart Catflap`,
		cause).Because(err)
}
