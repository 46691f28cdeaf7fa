package db

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/catflap/catflap/db/model"
)

// Restored is what a restore did.
type Restored struct {
	// KeptIn is the folder that holds the replaced database and key, if there were any.
	KeptIn string
	// KeptRevoked counts the keys that the backup would have brought back to life.
	KeptRevoked int
	// RevocationsUnread is why the replaced database could not say which keys it had revoked.
	RevocationsUnread error
	// Revived describes the keys and users that work now, and did not in the replaced database.
	Revived []string
	// KeySource names what gave the secret key, and is empty when nothing did.
	KeySource string
	// Unreadable are the credentials to enter again.
	Unreadable []StoredCredential
	// PausedBucket is the bucket of the backup's schedule, to which nothing is sent until it is resumed.
	PausedBucket string
}

// Restore makes a backup the database. Nothing is replaced until the backup has passed its checks,
// and a crash leaves the old database or the new one.
func Restore(ctx context.Context, at Location, backup string, unlock Unlock) (*Restored, error) {
	dir := at.Dir
	target, err := at.engine()
	if err != nil {
		return nil, err
	}
	release, err := target.lockExclusive(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	if err := checkIsBackup(backup); err != nil {
		return nil, err
	}

	staging := filepath.Join(dir, ".restore")
	if err := errors.Join(os.RemoveAll(staging), os.Mkdir(staging, 0o700)); err != nil {
		return nil, err
	}
	defer os.RemoveAll(staging)
	staged, err := stage(ctx, backup, filepath.Join(staging, FileName))
	if err != nil {
		return nil, err
	}
	defer staged.close()

	if unlock.RecoveryKey == "" {
		unlock.RecoveryKey, _ = ReadRecoveryKey(backup + KeyFileSuffix) // Most backups have none beside them.
	}
	report := new(Restored)
	var key secretKey
	if err := staged.run(ctx, func(tx *Tx) error {
		key, report.KeySource, err = tx.recoverKey(unlock, dir, filepath.Dir(backup))
		if err != nil {
			return err
		}
		report.Unreadable, err = tx.credentialsNotUnder(key)
		return err
	}); err != nil {
		return nil, err
	}

	var live string
	report.KeptIn, live, err = target.keepAside(ctx)
	if err != nil {
		// Never shown in the console: only the command line gets here.
		return nil, fmt.Errorf("cannot keep the current database, so nothing was replaced: %w", err)
	}
	var before accessState
	before, report.RevocationsUnread = readAccess(ctx, live)
	if err := staged.run(ctx, func(tx *Tx) error {
		report.KeptRevoked, err = tx.revokeAgain(before.revoked)
		if err != nil {
			return err
		}
		// The backup cannot know which clients were revoked since, or which refresh tokens were used.
		if err := tx.revokeAuthorizations(`expires_at > ?`, model.Now()); err != nil {
			return err
		}
		report.Revived, err = tx.revivedSince(before.live)
		if err != nil {
			return err
		}
		report.PausedBucket, err = tx.pauseBucket()
		if err != nil {
			return err
		}
		return tx.afterRestore(filepath.Base(backup))
	}); err != nil {
		return nil, err
	}
	if err := errors.Join(staged.close(), ctx.Err()); err != nil {
		return nil, err
	}
	if err := target.replace(ctx, filepath.Join(staging, FileName)); err != nil {
		return nil, err
	}
	return report, installKey(dir, key)
}

func newReplacedFolder(dir string) (string, error) {
	return os.MkdirTemp(dir, time.Now().UTC().Format("replaced-20060102-150405-"))
}

// keepAside copies those of the named files that exist to a new folder, and returns it, or "".
func keepAside(dir string, names ...string) (kept string, err error) {
	for _, name := range names {
		if _, err := os.Stat(filepath.Join(dir, name)); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if kept == "" {
			kept, err = newReplacedFolder(dir)
			if err != nil {
				return "", err
			}
		}
		if err := copyDurably(filepath.Join(dir, name), filepath.Join(kept, name)); err != nil {
			return "", errors.Join(err, os.RemoveAll(kept))
		}
	}
	syncFolder(dir)
	return kept, nil
}

// afterRestore ends the sign-ins that the backup would bring back, forgets what was true only of the machines
// that it came from, and records the restore.
func (tx *Tx) afterRestore(backup string) error {
	return errors.Join(tx.exec(`DELETE FROM sign_ins`), tx.exec(`DELETE FROM setup_links`),
		tx.exec(`DELETE FROM nodes`), tx.forgetBackupRun(), tx.auditLocal("restore", backup))
}

// auditLocal records a change that the command line made to the folder as a whole.
func (tx *Tx) auditLocal(operation, subject string) error {
	return tx.AddAuditEntry(&model.AuditEntry{
		At: model.Now(), Namespace: model.HostNamespace, Actor: string(model.DoorCLI), Door: model.DoorCLI,
		Operation: operation, Subject: subject,
	})
}

// revocation is a revoked key, by what two databases can have in common.
type revocation struct {
	id, server, name string
	hash             []byte
	at               int64
}

// revokeAgain returns how many live keys it revoked.
func (tx *Tx) revokeAgain(revoked []revocation) (count int, err error) {
	for _, r := range revoked {
		changed, err := tx.change(`UPDATE access_keys SET revoked_at = ? WHERE revoked_at = 0
			AND (id = ? OR (hash = ? AND server_id = (SELECT id FROM servers WHERE unique_key = ?)))`, r.at, r.id,
			r.hash, r.server)
		if err != nil {
			return 0, err
		}
		count += int(changed)
		// A key that is newer than the backup is remembered too, or an apply could bring it back.
		if err := tx.exec(`INSERT INTO access_keys (id, server_id, name, hash, scopes, tools, expires_at,
				rate_per_minute, applied, created_at, last_used_at, revoked_at)
			SELECT ?, id, ?, ?, '[]', '[]', 0, 0, 0, ?, 0, ? FROM servers WHERE unique_key = ?
			ON CONFLICT DO NOTHING`, r.id, r.name, r.hash, r.at, r.at, r.server); err != nil {
			return 0, err
		}
	}
	return count, nil
}
