package apply

import (
	"fmt"
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry"
)

// adoptKeys adds keys and never revokes one. They are named by number, because a report must not show a secret.
func (a *Adoption) adoptKeys(server *model.Server, secrets []string) error {
	keys, err := a.tx.Keys(server.ID)
	if err != nil {
		return err
	}
	var listed []model.Key
	for i, secret := range secrets {
		key := registry.NewKey(server, secret)
		at := registry.KeyWithHash(keys, key.Hash)
		listed = append(listed, key)
		switch {
		case registry.CheckKeySecret(secret) != nil:
			a.report("key", fmt.Sprintf("%s/#%d", server.UniqueKey, i+1), registry.Skipped,
				model.Phrasef("apply.key_unfit", "it is empty or holds a space or slash; give its client a new key"))
		case at >= 0 && keys[at].RevokedAt != 0:
			a.report("key", server.UniqueKey+"/"+keys[at].Name, registry.Skipped, model.Phrasef("apply.key_revoked",
				"it was revoked, and a revoked key is never revived"))
		case at >= 0:
			a.report("key", server.UniqueKey+"/"+keys[at].Name, registry.Unchanged)
		default:
			for number := len(keys) + 1; key.Name == "" || registry.ActiveKey(keys, key.Name) >= 0; number++ {
				key.Name = fmt.Sprintf("%s-%d", a.source, number)
			}
			key.Scopes = model.Scopes{model.ToolsCall}
			if err := a.tx.SaveKey(&key); err != nil {
				return err
			}
			keys = append(keys, key)
			a.report("key", server.UniqueKey+"/"+key.Name, registry.Created)
		}
	}
	for _, key := range keys {
		if key.RevokedAt == 0 && strings.HasPrefix(key.Name, a.source+"-") &&
			registry.KeyWithHash(listed, key.Hash) < 0 {
			a.report("key", server.UniqueKey+"/"+key.Name, registry.Unchanged, model.Phrasef("apply.key_not_in_export",
				"the export no longer has it, but it works here until you revoke it"))
		}
	}
	return nil
}
