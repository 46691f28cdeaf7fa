package db

import (
	"context"
	"database/sql"
	"errors"
	"path/filepath"
)

// sealedColumns selects the namespace, a description and the value of everything that is sealed.
// A new sealed column needs a line here.
var sealedColumns = []string{
	`SELECT s.namespace, 'server ' || s.unique_key || ', tool ' || t.name, b.credentials
		FROM bindings b JOIN servers s ON s.id = b.server_id JOIN tool_specs t ON t.id = b.spec_id
		WHERE b.release_number IN (0, s.live_release)`,
	`SELECT namespace, 'upstream ' || name, credentials FROM upstreams`,
	`SELECT namespace, 'connection ' || name, client_secret FROM connections`,
	`SELECT c.namespace, 'connection ' || c.name || ', as ' || coalesce(u.name, 'the team') || ' connected it', g.sealed
		FROM connections c JOIN connection_grants g ON g.connection_id = c.id LEFT JOIN users u ON u.id = g.user_id`,
	`SELECT '', 'single sign-on', client_secret FROM sign_in_provider`,
	`SELECT namespace, 'model ' || name, api_key FROM ai_models`,
	`SELECT namespace, 'model ' || name, sealed_url FROM ai_models`,
	`SELECT namespace, 'Nacos registry ' || url, sealed_url FROM nacos_registries`,
	`SELECT namespace, 'Nacos registry ' || url, password FROM nacos_registries`,
}

// StoredCredential says where a credential is used.
type StoredCredential struct {
	Namespace string `json:"namespace"`
	Owner     string `json:"owner"`
}

// UnreadableCredentials lists those that were saved under a key which is not at hand.
func (s *Store) UnreadableCredentials(ctx context.Context) ([]StoredCredential, error) {
	return Get(ctx, s, func(tx *Tx) ([]StoredCredential, error) { return tx.credentialsNotUnder(s.vault.key) })
}

func (tx *Tx) credentialsNotUnder(key secretKey) (list []StoredCredential, err error) {
	id := []byte("none")
	if key != nil {
		id = key.id()
	}
	for _, query := range sealedColumns {
		found, err := all(tx, func(c *StoredCredential) []any { return []any{&c.Namespace, &c.Owner} },
			`WITH sealed (namespace, owner, value) AS (`+query+`) SELECT DISTINCT namespace, owner FROM sealed
			WHERE length(value) > 0 AND substr(value, 1, ?) <> ? ORDER BY namespace, owner`, keyIDSize, id)
		if err != nil {
			return nil, err
		}
		list = append(list, found...)
	}
	return list, nil
}

// Unlock is what may open one of the secret key's wraps.
type Unlock struct {
	BackupToken string
	RecoveryKey string
	// AskPassword is called for an administrator's password or the recovery key, until one fits or it returns "".
	AskPassword func(attempt int) (string, error)
}

// recoverKey finds the database's key in the environment, in one of some folders, or in a wrap, and
// names its source. It returns nil when none has it.
func (tx *Tx) recoverKey(unlock Unlock, folders ...string) (secretKey, string, error) {
	v, err := tx.vault()
	if errors.Is(err, sql.ErrNoRows) {
		return nil, "", nil
	}
	if err != nil {
		return nil, "", err
	}
	key, err := environmentKey()
	if err != nil || key.is(v.id) {
		return key, KeyVariable, err
	}
	for _, folder := range folders {
		key, _ := readKeyFile(folder)
		if key.is(v.id) {
			return key, filepath.Join(folder, KeyFileName), nil
		}
	}

	return tx.unwrapKey(unlock, v.id)
}

func (tx *Tx) unwrapKey(unlock Unlock, id []byte) (secretKey, string, error) {
	const selectWraps = `SELECT wrap FROM key_wraps WHERE (holder = ?) = ?`
	tokenWraps, err := all(tx, column[[]byte], selectWraps, backupTokenHolder, true)
	if err != nil {
		return nil, "", err
	}
	wraps, err := all(tx, column[[]byte], selectWraps, backupTokenHolder, false)
	if err != nil {
		return nil, "", err
	}
	key := unwrapRecovery(wraps, unlock.RecoveryKey, id)
	if key != nil {
		return key, "the recovery key", nil
	}
	key = unwrapAny(tokenWraps, unlock.BackupToken, id)
	if key != nil {
		return key, "the backup token", nil
	}
	if len(wraps) == 0 || unlock.AskPassword == nil {
		return nil, "", nil
	}
	for attempt := 1; ; attempt++ {
		answer, err := unlock.AskPassword(attempt)
		if err != nil || answer == "" {
			return nil, "", err
		}
		key = unwrapRecovery(wraps, answer, id)
		if key != nil {
			return key, "the recovery key", nil
		}
		key = unwrapAny(wraps, answer, id)
		if key != nil {
			return key, "an administrator's password", nil
		}
	}
}

func unwrapAny(wraps [][]byte, password string, id []byte) secretKey {
	if password == "" {
		return nil
	}
	for _, wrap := range wraps {
		key := unwrap(wrap, password)
		if key.is(id) {
			return key
		}
	}
	return nil
}

// installKey makes a key the folder's, unless the environment supplies it.
func installKey(dir string, key secretKey) error {
	given, _ := environmentKey()
	if key == nil || given.is(key.id()) {
		return nil
	}
	return writeKeyFile(dir, key)
}

// RecoverKey writes the lost key back to the data folder, for processes started from then on.
// It names what gave the key, or returns "" when nothing did.
func (s *Store) RecoverKey(ctx context.Context, unlock Unlock) (source string, err error) {
	var key secretKey
	if err := s.Read(ctx, func(tx *Tx) (err error) {
		key, source, err = tx.recoverKey(unlock)
		return err
	}); err != nil || key == nil {
		return "", err
	}
	if _, err := keepAside(s.dir, KeyFileName); err != nil {
		return "", err
	}
	return source, installKey(s.dir, key)
}

// ResetKey gives up on a lost key, so that credentials can be saved again under another. It
// returns those that must be entered again.
func ResetKey(ctx context.Context, at Location) (unreadable []StoredCredential, err error) {
	dir := at.Dir
	engine, err := at.engine()
	if err != nil {
		return nil, err
	}
	// A running process may still hold the lost key, so all must be stopped first.
	release, err := engine.lockExclusive(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	given, err := environmentKey()
	if err != nil {
		return nil, err
	}
	pool, err := engine.open(ctx, mainTables)
	if err != nil {
		return nil, err
	}
	database := soleUser{conn{pool: pool}}
	defer pool.Close()
	defer database.conn.close()
	err = database.run(ctx, func(tx *Tx) error {
		v, err := tx.vault()
		if err != nil {
			return err
		}
		if _, lost := findKey(dir, given, v.id); lost == nil {
			// Never shown in the console: only the command line gets here.
			return errors.New("the secret key is not lost, so there is nothing to reset")
		}
		key, err := replacementKey(dir, given)
		if err != nil {
			return err
		}
		unreadable, err = tx.credentialsNotUnder(key)
		return errors.Join(err, tx.exec(`UPDATE vault SET key_id = ?`, key.id()), tx.exec(`DELETE FROM key_wraps`),
			tx.SetSetting(backupTokenSetting, ""), tx.auditLocal("secret-key reset", KeyFileName))
	})
	return unreadable, err
}

// replacementKey is the given key, or else a new one in place of whatever the key file holds.
func replacementKey(dir string, given secretKey) (secretKey, error) {
	if given != nil {
		return given, nil
	}
	if _, err := keepAside(dir, KeyFileName); err != nil {
		return nil, err
	}
	key := newSecretKey()
	return key, writeKeyFile(dir, key)
}
