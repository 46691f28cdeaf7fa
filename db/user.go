package db

import "github.com/catflap/catflap/db/model"

const userColumns = "id, name, role, password_hash, created_at, last_sign_in_at"

func userFields(u *model.User) []any {
	return []any{&u.ID, &u.Name, &u.Role, &u.PasswordHash, &u.CreatedAt, &u.LastSignInAt}
}

// Users lists the users whose name holds search, and counts them.
func (tx *Tx) Users(search string, window model.Window) ([]model.User, int, error) {
	return page(tx, userFields, userColumns, "FROM users WHERE "+contains("name"), "name", window, escapeLike(search))
}

// User finds a user by name.
func (tx *Tx) User(name string) (model.User, error) {
	user, err := one(tx, userFields, "SELECT "+userColumns+" FROM users WHERE name = ?", name)
	return user, orMissing(err, model.Kind("user"), name)
}

// CountAdministrators counts the users who have that role.
func (tx *Tx) CountAdministrators() (int, error) {
	return one(tx, column[int], `SELECT count(*) FROM users WHERE role = ?`, model.Administrator)
}

// SaveUser creates a user, or replaces what can change about one.
func (tx *Tx) SaveUser(u *model.User) error {
	return tx.exec(`INSERT INTO users (`+userColumns+`) VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE
		SET role = excluded.role, password_hash = excluded.password_hash, last_sign_in_at = excluded.last_sign_in_at`,
		u.ID, u.Name, u.Role, u.PasswordHash, u.CreatedAt, u.LastSignInAt)
}

// DeleteUser removes a user and their sign-ins.
func (tx *Tx) DeleteUser(id string) error { return tx.exec(`DELETE FROM users WHERE id = ?`, id) }
