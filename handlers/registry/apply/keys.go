package apply

import (
	"fmt"
	"slices"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/registry"
)

// applyKeys stores the file's keys, and revokes those that an earlier apply made and the file no longer has.
// If the server was edited since the last apply, changing a key's rights needs force.
func (a *applier) applyKeys(
	server *model.Server, definitions []registry.KeyDefinition, inventory *catalog.Inventory, edited bool,
) error {
	stored, err := a.tx.Keys(server.ID)
	if err != nil {
		return err
	}
	var listed []model.Key
	for i := range definitions {
		key, err := a.applyKey(server, &definitions[i], stored, listed, inventory, edited)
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
			at := registry.ActiveKey(listed, key.Label())
			if at >= 0 {
				return model.Within(fmt.Sprintf("keys.%d", at), registry.KeyNameTaken(key.Name))
			}
			continue
		}
		key.RevokedAt = model.Now()
		if err := a.tx.SaveKey(&key); err != nil {
			return err
		}
		a.report("key", server.UniqueKey+"/"+key.Label(), registry.Revoked)
	}
	return nil
}

func (a *applier) applyKey(
	server *model.Server, d *registry.KeyDefinition, stored, listed []model.Key, inventory *catalog.Inventory, edited bool,
) (model.Key, error) {
	key := registry.NewKey(server, d.Secret)
	var at int
	key.Applied = true
	user := model.CanonicalName(d.User)
	label := (&model.Key{User: user, Name: d.Name}).Label()
	if d.Secret == model.Masked {
		at = registry.ActiveKey(stored, label)
		if at < 0 {
			return key, model.Invalid("secret", "apply.masked_key_unknown",
				"is masked, but the server has no active key named %q; give its secret", d.Name)
		}
	} else {
		if err := registry.CheckKeySecret(d.Secret); err != nil {
			return key, err
		}
		at = registry.KeyWithHash(stored, key.Hash)
	}

	action := registry.Created
	name := server.UniqueKey + "/" + label
	if at >= 0 {
		key = stored[at]
		action = registry.Changed
	}
	before := registry.KeyWithHash(a.revokedBefore, key.Hash)
	inherited := at < 0 && before >= 0
	if inherited {
		key.Name = d.Name
		key.RevokedAt = a.revokedBefore[before].RevokedAt
	}
	switch {
	case registry.KeyWithHash(listed, key.Hash) >= 0:
		return key, model.Invalid("secret", "apply.key_secret_repeated", "is the same as that of an earlier key")
	case key.RevokedAt != 0:
		a.report("key", name, registry.Skipped, model.Phrasef("apply.key_revoked_needs_secret",
			"it was revoked, and a revoked key is never revived; give it a new secret"))
		if inherited { // Stored, so that it stays revoked once the earlier server is gone.
			return key, a.tx.SaveKey(&key)
		}
		return key, nil
	case registry.ActiveKey(listed, label) >= 0:
		return key, registry.KeyNameTaken(d.Name)
	case at >= 0 && key.User != user:
		return key, model.Invalid("user", "apply.key_changes_user", "cannot change; give the key a new secret")
	case at < 0:
		if err := registry.SetOwner(a.tx, a.caller, &key, user); err != nil {
			return key, err
		}
	}
	if err := d.Define(&key); err != nil {
		return key, err
	}
	warnings := inventory.Unmatched(key.Tools)
	if at >= 0 && sameRights(&key, &stored[at]) {
		a.report("key", name, registry.Unchanged, warnings...)
		return key, nil
	}
	if at >= 0 && edited && !a.force {
		return key, editedOutside(model.Kind("server"), server.UniqueKey)
	}
	needed := inventory.ScopesIfUseless(&key)
	if needed != nil && len(warnings) == 0 {
		warnings = append(warnings, model.Phrasef("catalog.key_useless",
			"it may call none of the server's tools; they need a scope out of %s, and must pass its tools and readOnly",
			fmt.Sprint(needed)))
	}
	a.report("key", name, action, warnings...)
	return key, a.tx.SaveKey(&key)
}

func sameRights(a, b *model.Key) bool {
	return a.Name == b.Name && slices.Equal(a.Scopes, b.Scopes) && slices.Equal(a.Tools, b.Tools) &&
		a.ReadOnly == b.ReadOnly && a.ExpiresAt == b.ExpiresAt && a.RatePerMinute == b.RatePerMinute
}
