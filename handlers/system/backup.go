package system

import (
	"context"
	"crypto/subtle"
	"errors"
	"hash/maphash"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
)

// The two refusals are r-nacos's, word for word, because scripts look for them.
var (
	// Never shown in the console: backup scripts match this text.
	ErrBackupClosed = errors.New("backup api is not open")
	// Never shown in the console, for the same reason.
	ErrWrongToken = errors.New("backup token is not matched")
)

// An address may try this many wrong tokens at once, and then one in each GuessInterval.
const (
	guessBurst    = 10
	GuessInterval = 6 * time.Second
)

// Backups hands out snapshots to whoever has the backup token.
type Backups struct {
	store *db.Store
	log   *slog.Logger
	token string

	mu   sync.Mutex
	seed maphash.Seed
	// Addresses are hashed onto a fixed number of limiters, which bounds the memory.
	guesses [1024]*rate.Limiter
}

// NewBackups also wraps the secret key under the token, so that the token alone can restore a snapshot.
func NewBackups(ctx context.Context, store *db.Store, log *slog.Logger, token string) (*Backups, error) {
	return &Backups{store: store, log: log, token: token, seed: maphash.MakeSeed()}, store.SetBackupToken(ctx, token)
}

// Admit checks a token that came from an address.
func (b *Backups) Admit(token, address string) error {
	if b.token == "" {
		return ErrBackupClosed
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	slot := maphash.String(b.seed, address) % uint64(len(b.guesses))
	if b.guesses[slot] == nil {
		b.guesses[slot] = rate.NewLimiter(rate.Every(GuessInterval), guessBurst)
	}
	// The right token waits too, or guessing could go on at full speed.
	if b.guesses[slot].Tokens() < 1 {
		return model.Errorf(model.RateLimited, "system.backup_throttled",
			"too many wrong backup tokens; try again in %.0f s", GuessInterval.Seconds())
	}
	given := model.HashOf(token)
	wanted := model.HashOf(b.token)
	if subtle.ConstantTimeCompare(given[:], wanted[:]) == 1 {
		return nil
	}
	b.guesses[slot].Allow()
	return ErrWrongToken
}

// Take makes a snapshot for an admitted address, and notes that in the audit trail.
func (b *Backups) Take(ctx context.Context, address string) (*db.Snapshot, error) {
	// Another node may have started since with another token. A database that cannot be written
	// needs its backup all the more, so neither write may stand in the way.
	if err := b.store.SetBackupToken(ctx, b.token); err != nil {
		b.log.Warn("the backup token may not unlock this snapshot's credentials", "error", err)
	}
	if err := b.store.Write(ctx, func(tx *db.Tx) error {
		return tx.AddAuditEntry(&model.AuditEntry{
			At: model.Now(), Namespace: model.HostNamespace, Actor: "backup token",
			Door: model.DoorAPI, Operation: "backup", Subject: address,
		})
	}); err != nil {
		b.log.Warn("a backup is missing from the audit trail", "error", err)
	}
	return b.store.Snapshot(ctx)
}
