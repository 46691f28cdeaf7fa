package db

import "github.com/catflap/catflap/db/model"

// deadKey is what is remembered of a revoked key once no server has its URL.
type deadKey struct {
	Name      string     `json:"name"`
	Hash      model.Hash `json:"hash"`
	RevokedAt model.Time `json:"revokedAt"`
}

func deadKeysSetting(s *model.Server) string {
	return "revoked keys " + s.Namespace + "/" + s.UniqueKey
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
		err = tx.SaveKey(&model.Key{ID: model.NewID(), ServerID: s.ID, Name: key.Name, Hash: key.Hash, CreatedAt: key.RevokedAt, RevokedAt: key.RevokedAt})
	}
	return err
}
