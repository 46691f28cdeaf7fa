package db

import (
	"slices"

	"github.com/catflap/catflap/db/model"
)

const userColumns = "id, name, role, group_names, disabled, password_hash, created_at, last_sign_in_at"

func userFields(u *model.User) []any {
	return []any{
		&u.ID, &u.Name, &u.Role, asJSON(&u.Groups), &u.Disabled, &u.PasswordHash, &u.CreatedAt, &u.LastSignInAt,
	}
}

// Users lists the users whose name or one of whose groups holds search, and counts them.
func (tx *Tx) Users(search string, window model.Window) ([]model.User, int, error) {
	return page(tx, userFields, userColumns, "FROM users WHERE "+contains("name")+" OR "+contains("group_names"),
		"name", window, escapeLike(search), escapeLike(search))
}

// EnabledUsers lists every user who is not disabled.
func (tx *Tx) EnabledUsers() ([]model.User, error) {
	return all(tx, userFields, "SELECT "+userColumns+" FROM users WHERE disabled = 0 ORDER BY name")
}

// User finds a user by name.
func (tx *Tx) User(name string) (model.User, error) {
	user, err := one(tx, userFields, "SELECT "+userColumns+" FROM users WHERE name = ?", name)
	return user, orMissing(err, model.Kind("user"), name)
}

// UserByID finds a user by id.
func (tx *Tx) UserByID(id string) (model.User, error) {
	user, err := one(tx, userFields, "SELECT "+userColumns+" FROM users WHERE id = ?", id)
	return user, orMissing(err, model.Kind("user"), id)
}

// CountAdministrators counts the users who have that role and are not disabled.
func (tx *Tx) CountAdministrators() (int, error) {
	return one(tx, column[int], `SELECT count(*) FROM users WHERE role = ? AND disabled = 0`, model.Administrator)
}

// SaveUser creates a user, or replaces what can change about one. Every process follows a change of rights.
func (tx *Tx) SaveUser(u *model.User) error {
	tx.watchUser(u.ID)
	old, err := tx.UserByID(u.ID)
	if err != nil && model.CodeOf(err) != model.NotFound {
		return err
	}
	if old.Role != u.Role || old.Disabled != u.Disabled || !slices.Equal(old.Groups, u.Groups) {
		if err := tx.TickPeople(); err != nil {
			return err
		}
	}
	return tx.exec(`INSERT INTO users (`+userColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE
		SET role = excluded.role, group_names = excluded.group_names, disabled = excluded.disabled,
			password_hash = excluded.password_hash, last_sign_in_at = excluded.last_sign_in_at`,
		u.ID, u.Name, u.Role, asJSON(&u.Groups), u.Disabled, u.PasswordHash, u.CreatedAt, u.LastSignInAt)
}

// DeleteUser removes a user with their sign-ins and the access rules that name them, and revokes their keys.
func (tx *Tx) DeleteUser(u *model.User) error {
	tx.watchUser(u.ID)
	if err := tx.removeAccessRulesFor(u.Name); err != nil {
		return err
	}
	err := tx.exec(`UPDATE access_keys SET revoked_at = ? WHERE user_id = ? AND revoked_at = 0`, model.Now(), u.ID)
	if err != nil {
		return err
	}
	if err := tx.exec(`DELETE FROM users WHERE id = ?`, u.ID); err != nil {
		return err
	}
	return tx.TickPeople()
}

// PeopleTick is a number that changes whenever any person's rights may have.
func (tx *Tx) PeopleTick() (int64, error) {
	return one(tx, column[int64], `SELECT people FROM catalog_clock`)
}

// TickPeople makes every process read the users again, and check the streams that people have open.
func (tx *Tx) TickPeople() error {
	if err := tx.exec(`UPDATE catalog_clock SET people = people + 1`); err != nil {
		return err
	}
	return tx.tickCatalog()
}
