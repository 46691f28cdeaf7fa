package apply

import (
	"fmt"
	"slices"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry"
)

// applyKeys stores the file's keys, and revokes those that an earlier apply made and the file no longer has.
// On a server that was edited since, no key's rights change unforced.
func (a *applier) applyKeys(server *model.Server, definitions []registry.KeyDefinition, edited bool) error {
	stored, err := a.tx.Keys(server.ID)
	if err != nil {
		return err
	}
	var listed []model.Key
	for i := range definitions {
		key, err := a.applyKey(server, &definitions[i], stored, listed, edited)
		if err != nil {
			return model.Within(fmt.Sprintf("keys.%d", i), err)
		}
		listed = append(listed, key)
	}
	for _, key := range stored {
		if key.RevokedAt != 0 || registry.KeyWithHash(listed, key.Hash) >= 0 {
			continue
		}
		if !key.Applied {
			if at := registry.ActiveKey(listed, key.Name); at >= 0 {
				return model.Within(fmt.Sprintf("keys.%d", at), registry.NameTaken(key.Name))
			}
			continue
		}
		key.RevokedAt = model.Now()
		if err := a.tx.SaveKey(&key); err != nil {
			return err
		}
		a.report("key", server.UniqueKey+"/"+key.Name, registry.Revoked, "")
	}
	return nil
}

func (a *applier) applyKey(server *model.Server, d *registry.KeyDefinition, stored, listed []model.Key, edited bool) (model.Key, error) {
	key := registry.NewKey(server, d.Secret)
	var at int
	key.Applied = true
	if d.Secret == model.Masked {
		if at = registry.ActiveKey(stored, d.Name); at < 0 {
			return key, model.Invalid("secret", "registry.masked_server_no_active", "is masked, but the server has no active key named %q; give its secret", d.Name)
		}
	} else if err := registry.CheckSecret(d.Secret); err != nil {
		return key, err
	} else {
		at = registry.KeyWithHash(stored, key.Hash)
	}

	action, name := registry.Created, server.UniqueKey+"/"+d.Name
	if at >= 0 {
		key, action = stored[at], registry.Changed
	}
	switch {
	case registry.KeyWithHash(listed, key.Hash) >= 0:
		return key, model.Invalid("secret", "registry.same_earlier_key", "is the same as that of an earlier key")
	case key.RevokedAt != 0:
		a.report("key", name, registry.Skipped, "it was revoked, and a revoked key is never revived; give it a new secret")
		return key, nil
	case registry.ActiveKey(listed, d.Name) >= 0:
		return key, registry.NameTaken(d.Name)
	}
	if err := d.Define(&key); err != nil {
		return key, err
	}
	if at >= 0 && sameRights(&key, &stored[at]) {
		a.report("key", name, registry.Unchanged, "")
		return key, nil
	}
	if at >= 0 && edited && !a.force {
		return key, editedOutside("server", server.UniqueKey)
	}
	a.report("key", name, action, "")
	return key, a.tx.SaveKey(&key)
}

func sameRights(a, b *model.Key) bool {
	return a.Name == b.Name && slices.Equal(a.Scopes, b.Scopes) && slices.Equal(a.Tools, b.Tools) &&
		a.ExpiresAt == b.ExpiresAt && a.RatePerMinute == b.RatePerMinute
}
