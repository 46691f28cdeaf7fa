package db

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/catflap/catflap/db/model"
)

// access is a key or a user that works. Its identity changes with a user's password, role or groups.
type access struct{ identity, description string }

// accessState is who may and may not come in, by a database that is about to be replaced.
type accessState struct {
	live    []access
	revoked []revocation
}

func readAccess(ctx context.Context, path string) (state accessState, err error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return state, nil
	}
	pool, err := openExisting(path)
	if err != nil {
		return state, err
	}
	old := soleUser{conn{pool: pool}}
	defer old.close()
	err = old.run(ctx, func(tx *Tx) error {
		state.revoked, err = tx.revocations()
		if err != nil {
			return err
		}
		// A database of an earlier release cannot say, and then all that works afterwards is listed.
		state.live, _ = tx.liveAccess()
		return nil
	})
	return state, err
}

func (tx *Tx) liveAccess() ([]access, error) {
	return all(tx, func(a *access) []any { return []any{&a.identity, &a.description} },
		`SELECT k.id, 'key ' || coalesce(u.name || '/', '') || k.name || ' of server ' || s.unique_key
			FROM access_keys k JOIN servers s ON s.id = k.server_id LEFT JOIN users u ON u.id = k.user_id
			WHERE k.revoked_at = 0 AND (k.expires_at = 0 OR k.expires_at > ?) AND coalesce(u.disabled, 0) = 0
		UNION ALL SELECT id || role || password_hash || group_names, 'user ' || name || ' (' || role || ')'
			FROM users WHERE disabled = 0
		ORDER BY 2`, model.Now())
}

// revivedSince describes what works now and did not before.
func (tx *Tx) revivedSince(before []access) (revived []string, err error) {
	worked := map[string]bool{}
	for _, a := range before {
		worked[a.identity] = true
	}
	now, err := tx.liveAccess()
	for _, a := range now {
		if !worked[a.identity] {
			revived = append(revived, a.description)
		}
	}
	return revived, err
}
