package db

import (
	"strings"

	"github.com/catflap/catflap/db/model"
)

// deadKey is what is remembered of a revoked key once no server has its URL.
type deadKey struct {
	Name      string     `json:"name"`
	Hash      model.Hash `json:"hash"`
	RevokedAt model.Time `json:"revokedAt"`
}

const deadKeysPrefix = "revoked keys "

func deadKeysSetting(s *model.Server) string {
	return deadKeysPrefix + s.Namespace + "/" + s.UniqueKey
}

// RememberRevokedKeys is for a server that is about to lose its unique key, by deletion or renaming.
// A file that still lists such a key would otherwise bring it back with the server.
func (tx *Tx) RememberRevokedKeys(s *model.Server) error {
	keys, err := tx.Keys(s.ID)
	var dead []deadKey
	for _, key := range keys {
		if key.RevokedAt != 0 {
			dead = append(dead, deadKey{key.Name, key.Hash, key.RevokedAt})
		}
	}
	if len(dead) == 0 {
		return err
	}
	return tx.setJSONSetting(deadKeysSetting(s), dead)
}

// InheritRevokedKeys gives a new server the revoked keys of the last one that had its unique key.
func (tx *Tx) InheritRevokedKeys(s *model.Server) error {
	dead, err := jsonSetting[[]deadKey](tx, deadKeysSetting(s), nil)
	for i := 0; i < len(dead) && err == nil; i++ {
		key := &dead[i]
		err = tx.SaveKey(&model.Key{
			ID: model.NewID(), ServerID: s.ID, Name: key.Name, Hash: key.Hash, CreatedAt: key.RevokedAt,
			RevokedAt: key.RevokedAt,
		})
	}
	return err
}

// RevokedKeysOfFormerServers are those of the namespace's servers that were deleted or renamed. Only their hashes and
// times of revocation are set.
func (tx *Tx) RevokedKeysOfFormerServers(namespace string) (revoked []model.Key, err error) {
	var dead []deadKey
	err = tx.each([]any{asJSON(&dead)}, func() error {
		for _, key := range dead {
			revoked = append(revoked, model.Key{Hash: key.Hash, RevokedAt: key.RevokedAt})
		}
		return nil
	}, `SELECT value FROM settings WHERE name LIKE ? ESCAPE '\' AND value <> ''`,
		likeEscaper.Replace(deadKeysPrefix+namespace+"/")+"%")
	return revoked, err
}

// revocations lists every revoked key, those of servers that are gone included.
func (tx *Tx) revocations() ([]revocation, error) {
	revoked, err := all(tx, func(r *revocation) []any { return []any{&r.id, &r.server, &r.name, &r.hash, &r.at} },
		`SELECT k.id, s.unique_key, k.name, k.hash, k.revoked_at
		FROM access_keys k JOIN servers s ON s.id = k.server_id WHERE k.revoked_at <> 0`)
	if err != nil {
		return nil, err
	}
	var setting string
	var dead []deadKey
	err = tx.each([]any{&setting, asJSON(&dead)}, func() error {
		_, server, _ := strings.Cut(setting, "/")
		for _, key := range dead {
			revoked = append(revoked, revocation{model.NewID(), server, key.Name, key.Hash[:], int64(key.RevokedAt)})
		}
		return nil
	}, `SELECT name, value FROM settings WHERE name LIKE ? AND value <> ''`, deadKeysPrefix+"%")
	return revoked, err
}
