package registry

import (
	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// SetOwner makes a new key the named user's, or nobody's when the name is empty. Whoever holds such a key acts
// as that person, with their connections and memories, so no key may make one.
func SetOwner(tx *db.Tx, caller *op.Caller, key *model.Key, userName string) error {
	if userName == "" {
		return nil
	}
	user, err := tx.User(model.CanonicalName(userName))
	itself := err == nil && user.ID == caller.UserID && caller.Scopes.Allow(model.Self)
	if !itself && !caller.Scopes.Allow(model.Host) {
		return model.Within("user", model.Errorf(model.PermissionDenied, "registry.key_for_another",
			"a person's key is made by that person, or by an administrator in the console or on the command line"))
	}
	if err != nil {
		return model.Within("user", err)
	}
	key.UserID = user.ID
	key.User = user.Name
	return nil
}

// checkOwnerHasAccess refuses a personal key that could not be used.
func checkOwnerHasAccess(tx *db.Tx, server *model.Server, key *model.Key) error {
	if key.UserID == "" {
		return nil
	}
	user, err := tx.UserByID(key.UserID)
	if err != nil {
		return err
	}
	access, err := tx.AccessSetting(server.ID)
	if err != nil {
		return err
	}
	held := access.Rules.Covering(&user).Scopes()
	if len(held) == 0 {
		return model.Invalid("user", "registry.key_owner_without_access",
			"%s may not use server %q: no access rule covers them, or they are disabled", user.Name, server.UniqueKey)
	}
	if len(key.Scopes) > 0 && len(held.Within(key.Scopes)) == 0 {
		return model.Invalid("scopes", "registry.key_beyond_owner",
			"%s has none of these here, only %v", user.Name, held)
	}
	return nil
}
