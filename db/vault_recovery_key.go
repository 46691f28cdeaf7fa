package db

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"
)

// A recovery key unlocks the secret key that is wrapped inside a backup. It is the same for all of an
// installation's backups. Unlike the secret key, it is of no use without one.
const (
	recoveryHolder = "recovery-key"
	recoveryPrefix = "catflap-recovery-"
	// recoveryWrapFormat marks a wrap without Argon2id, which a random key does not need.
	recoveryWrapFormat = 0
	// KeyFileSuffix turns a backup's name into that of the file with its recovery key.
	KeyFileSuffix = ".key"
	maxKeyFile    = 64 << 10
)

var recoveryKeyPattern = regexp.MustCompile(recoveryPrefix + `[0-9a-f]{64}`)

// RecoveryKey is "" while the secret key is lost.
func (v *Vault) RecoveryKey() string {
	if v.key == nil {
		return ""
	}
	return recoveryPrefix + hex.EncodeToString(v.key.derive("recovery"))
}

func (v *Vault) recoveryWrap() []byte {
	if v.key == nil {
		return nil
	}
	return newCipher(secretKey(v.RecoveryKey()).derive("wrap")).Seal([]byte{recoveryWrapFormat}, nil, v.key, nil)
}

// unwrapRecovery returns nil unless text holds the recovery key of one of the wraps.
func unwrapRecovery(wraps [][]byte, text string, id []byte) secretKey {
	cipher := newCipher(secretKey(recoveryKeyPattern.FindString(text)).derive("wrap"))
	for _, wrap := range wraps {
		if len(wrap) == 0 || wrap[0] != recoveryWrapFormat {
			continue
		}
		key, _ := cipher.Open(nil, nil, wrap[1:], nil)
		if secretKey(key).is(id) {
			return key
		}
	}
	return nil
}

// Unlockers says what, besides the recovery key, brings back a backup's credentials on another machine.
type Unlockers struct {
	Password, BackupToken, KeyVariable bool
}

// None reports whether only the recovery key does.
func (u Unlockers) None() bool { return u == Unlockers{} }

func (tx *Tx) unlockers(v *Vault) (Unlockers, error) {
	holders, err := all(tx, column[string], `SELECT holder FROM key_wraps WHERE holder <> ?`, recoveryHolder)
	given, _ := environmentKey() // Open has refused a malformed one.
	found := Unlockers{KeyVariable: given.is(v.id)}
	for _, holder := range holders {
		if holder == backupTokenHolder {
			found.BackupToken = true
		} else {
			found.Password = true
		}
	}
	return found, err
}

// ReadRecoveryKey finds the recovery key in a file, which may hold other text too.
func ReadRecoveryKey(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxKeyFile))
	if err != nil {
		return "", err
	}
	key := recoveryKeyPattern.Find(text)
	if key == nil {
		// Never shown in the console: only the command line gets here.
		return "", fmt.Errorf("%s holds no recovery key", path)
	}
	return string(key), nil
}

// SaveRecoveryKey writes the recovery key to a file. It replaces only another recovery key.
func (v *Vault) SaveRecoveryKey(path string) error {
	if v.lost != nil {
		return v.lost
	}
	earlier, err := ReadRecoveryKey(path)
	if earlier == v.RecoveryKey() {
		return nil
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		// Never shown in the console: only the command line gets here.
		return fmt.Errorf("%w, so it is not replaced; name another file with --key-file", err)
	}
	return writeDurably(path, strings.NewReader(v.RecoveryKey()+"\n"))
}
