package upstream

import (
	"bytes"
	"context"
	"slices"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// OwnResources lists what the caller's own connection offers, such as the screenshots that it has
// taken. It reports false when the stored list stands. It opens a connection only for a person's own
// credential, since no stored list has what that shows.
func (u *Upstream) OwnResources(caller *op.Caller, client op.Client) ([]model.Listed, bool) {
	needs := requirementsOf(caller, client)
	if u.config.Connection != "" {
		ctx, cancel := context.WithTimeout(context.Background(), bestEffortTimeout)
		defer cancel()
		needs, _ = u.authorize(ctx, needs) // Without a credential, the stored list stands.
		if needs.credential != nil && needs.credential.Owner != "" {
			return u.fetchOwnResources(ctx, needs)
		}
	}
	u.pool.mu.Lock()
	defer u.pool.mu.Unlock()
	conn := u.connectionFor(u.keyFor(needs))
	if conn == nil {
		return nil, false
	}
	return conn.resources, conn.hasResources
}

func (u *Upstream) fetchOwnResources(ctx context.Context, needs requirements) (resources []model.Listed, ok bool) {
	err := u.use(ctx, needs, func(conn *connection) (err error) {
		if conn.offers("resources") {
			resources, err = conn.pages(ctx, resourceList)
		}
		return err
	})
	return resources, err == nil
}

// keepResources holds the resources of a personal connection, and tells its principal alone of a change.
func (conn *connection) keepResources(resources []model.Listed, announced bool) {
	conn.upstream.pool.mu.Lock()
	defer conn.upstream.pool.mu.Unlock()
	same := func(a, b model.Listed) bool { return bytes.Equal(a.Listing, b.Listing) }
	changed := conn.hasResources && !slices.EqualFunc(conn.resources, resources, same)
	conn.resources = resources
	conn.hasResources = true
	if changed || announced {
		for _, holder := range conn.holders {
			holder.ResourcesChanged()
		}
	}
}
