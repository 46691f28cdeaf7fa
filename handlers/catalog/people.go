package catalog

import (
	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
)

// people holds the users who are not disabled. It never changes; the catalog swaps in a new one.
type people struct {
	tick int64
	byID map[string]*model.User
	// byIdentity has the ids of disabled users too, who must not pass for strangers.
	byIdentity map[model.Identity]string
	// revoked holds the authorizations whose access tokens must be refused though they have not expired.
	revoked map[string]bool
}

// readPeople returns old, which may be nil, if nobody has changed since it was read.
func readPeople(tx *db.Tx, old *people) (*people, error) {
	tick, err := tx.PeopleTick()
	if err != nil || (old != nil && old.tick == tick) {
		return old, err
	}
	revoked, err := tx.RevokedAuthorizations()
	if err != nil {
		return old, err
	}
	links, err := tx.Links()
	if err != nil {
		return old, err
	}
	users, err := tx.EnabledUsers()
	next := &people{tick: tick, byID: make(map[string]*model.User, len(users))}
	next.revoked = make(map[string]bool, len(revoked))
	for _, id := range revoked {
		next.revoked[id] = true
	}
	for i := range users {
		users[i].PasswordHash = ""
		next.byID[users[i].ID] = &users[i]
	}
	next.byIdentity = make(map[model.Identity]string, len(links))
	for _, link := range links {
		next.byIdentity[link.Identity] = link.UserID
	}
	return next, err
}

// Person finds a user by id, without reading the database. It is nil for one who is disabled or
// deleted. Its LastSignInAt is not kept current, and it must not be changed.
func (c *Catalog) Person(userID string) *model.User { return c.current.Load().people.byID[userID] }
