package db

import "github.com/catflap/catflap/db/model"

// Provider is nil while single sign-on is off. Its client secret is a mask, which sealed stands for.
func (tx *Tx) Provider() (provider *model.Provider, sealed []byte, err error) {
	err = tx.each([]any{asJSON(&provider), &sealed}, func() error { return nil },
		`SELECT definition, client_secret FROM sign_in_provider WHERE id = 1`)
	return provider, sealed, err
}

// SaveProvider turns single sign-on on, or changes it.
func (tx *Tx) SaveProvider(provider *model.Provider, sealed []byte) error {
	tx.watchProvider()
	return tx.exec(`INSERT INTO sign_in_provider (id, definition, client_secret) VALUES (1, ?, ?)
		ON CONFLICT (id) DO UPDATE SET definition = excluded.definition, client_secret = excluded.client_secret`,
		asJSON(provider), sealed)
}

// DeleteProvider turns single sign-on off. Links stay, for when it is turned on again.
func (tx *Tx) DeleteProvider() error {
	tx.watchProvider()
	return tx.exec(`DELETE FROM sign_in_provider WHERE id = 1`)
}

const linkColumns = "issuer, subject, user_id, group_names, created_at"

func linkFields(l *model.Link) []any {
	return []any{&l.Issuer, &l.Subject, &l.UserID, asJSON(&l.Groups), &l.CreatedAt}
}

// Link is nil for an identity that is nobody's.
func (tx *Tx) Link(identity model.Identity) (*model.Link, error) {
	links, err := all(tx, linkFields, "SELECT "+linkColumns+" FROM user_links WHERE issuer = ? AND subject = ?",
		identity.Issuer, identity.Subject)
	if len(links) == 0 {
		return nil, err
	}
	return &links[0], err
}

// LinksOf lists one user's links.
func (tx *Tx) LinksOf(userID string) ([]model.Link, error) {
	return all(tx, linkFields, "SELECT "+linkColumns+" FROM user_links WHERE user_id = ? ORDER BY created_at", userID)
}

// Links lists every user's links.
func (tx *Tx) Links() ([]model.Link, error) {
	return all(tx, linkFields, "SELECT "+linkColumns+" FROM user_links ORDER BY issuer, subject")
}

// AddLink ties an identity that is nobody's to a user.
func (tx *Tx) AddLink(l *model.Link) error {
	err := tx.exec("INSERT INTO user_links ("+linkColumns+") VALUES (?, ?, ?, ?, ?)",
		l.Issuer, l.Subject, l.UserID, asJSON(&l.Groups), l.CreatedAt)
	if err != nil {
		return err
	}
	return tx.TickPeople()
}

// SaveLinkGroups records which groups a link has given.
func (tx *Tx) SaveLinkGroups(l *model.Link) error {
	return tx.exec(`UPDATE user_links SET group_names = ? WHERE issuer = ? AND subject = ?`,
		asJSON(&l.Groups), l.Issuer, l.Subject)
}

// DeleteLink makes an identity nobody's.
func (tx *Tx) DeleteLink(identity model.Identity) error {
	err := tx.exec(`DELETE FROM user_links WHERE issuer = ? AND subject = ?`, identity.Issuer, identity.Subject)
	if err != nil {
		return err
	}
	return tx.TickPeople()
}
