package catalog

import (
	"context"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/op"
)

// RefreshListsAs is RefreshLists for one upstream. Where that lists its tools only to people who have
// signed in, it takes the caller's own credential, if they have one.
func (c *Catalog) RefreshListsAs(ctx context.Context, caller *op.Caller, u *model.Upstream) error {
	if err := c.RefreshLists(ctx, u); err != nil || u.Connection == "" {
		return err
	}
	if len(u.Offer.Tools) > 0 && u.Offer.ListedBy == "" {
		return nil
	}
	name := backend.ConnectionName{Namespace: u.Namespace, Name: u.Connection}
	credential, _ := c.backends.Keyring.Credential(ctx, name, caller) // Without one, the lists stay as they are.
	if credential == nil || credential.Owner == "" {
		return nil
	}
	found := fetchLists(ctx, c.Client(u), caller)
	found.ListedBy = credential.Owner
	found.chosen = true
	_, err := c.storeLists(ctx, u, found)
	return err
}

// mayReplace reports whether what was fetched may stand for everyone. Lists that need no person's credential
// come first. Otherwise they follow one person, so that they neither flap between people nor mix their lists.
func (f FetchedLists) mayReplace(old *model.Offer) bool {
	switch {
	case f.ListedBy == "":
		return old.ListedBy == "" || len(f.Tools) > 0
	case len(old.Tools) == 0:
		return true
	default:
		return old.ListedBy == f.ListedBy || (f.chosen && old.ListedBy != "" && f.Problem.Text == "")
	}
}

// withoutPrivate keeps the definitions of a person's lists, and nothing that may be their data.
func withoutPrivate(offer model.Offer) model.Offer {
	if offer.ListedBy != "" {
		offer.Instructions = ""
		offer.Resources = nil
		offer.Templates = nil
		offer.Gaps = gapsIn(offer, model.ListPrompts)
	}
	return offer
}
