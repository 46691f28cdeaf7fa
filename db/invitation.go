package db

import "github.com/catflap/catflap/db/model"

const invitationColumns = "id, user_name, role, group_names, created_by, created_at, expires_at"

func invitationFields(i *model.Invitation) []any {
	return []any{&i.ID, &i.Name, &i.Role, asJSON(&i.Groups), &i.CreatedBy, &i.CreatedAt, &i.ExpiresAt}
}

// AddInvitation records an invitation, and forgets those that have expired.
func (tx *Tx) AddInvitation(token model.Hash, i *model.Invitation) error {
	if err := tx.exec(`DELETE FROM invitations WHERE expires_at <= ?`, model.Now()); err != nil {
		return err
	}
	return tx.exec(`INSERT INTO invitations (token_hash, `+invitationColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		token[:], i.ID, i.Name, i.Role, asJSON(&i.Groups), i.CreatedBy, i.CreatedAt, i.ExpiresAt)
}

// Invitations lists those that can still be used, newest first.
func (tx *Tx) Invitations() ([]model.Invitation, error) {
	return all(tx, invitationFields,
		`SELECT `+invitationColumns+` FROM invitations WHERE expires_at > ? ORDER BY id DESC`, model.Now())
}

// Invitation finds one that can still be used.
func (tx *Tx) Invitation(token model.Hash) (model.Invitation, error) {
	invitation, err := one(tx, invitationFields,
		`SELECT `+invitationColumns+` FROM invitations WHERE token_hash = ? AND expires_at > ?`, token[:], model.Now())
	return invitation, orMissing(err, model.Kind("invitation"), model.Masked)
}

// DeleteInvitation ends one invitation.
func (tx *Tx) DeleteInvitation(id string) error {
	deleted, err := tx.change(`DELETE FROM invitations WHERE id = ?`, id)
	if err == nil && deleted == 0 {
		return model.Missing("invitation", id)
	}
	return err
}

// DeleteInvitationsBy ends those that a user made, with which a former administrator could come back.
func (tx *Tx) DeleteInvitationsBy(user *model.User) error {
	return tx.exec(`DELETE FROM invitations WHERE created_by = ?`, user.Actor())
}
