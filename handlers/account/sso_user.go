package account

import (
	"fmt"
	"slices"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
)

// userFor finds the account of someone whom the provider has signed in, by issuer and subject alone.
// An identity that is nobody's goes to the user linkTo, or to a new account if the rule for joining allows.
func userFor(
	tx *db.Tx, provider *model.Provider, profile *model.Profile, linkTo string,
) (user model.User, link *model.Link, err error) {
	link, err = tx.Link(profile.Identity)
	switch {
	case err != nil:
	case linkTo != "":
		link, err = addLink(tx, profile.Identity, linkTo)
	case link == nil:
		link, err = enrol(tx, provider, profile)
	}
	if err != nil {
		return user, nil, err
	}
	user, err = tx.UserByID(link.UserID)
	return user, link, err
}

func enrol(tx *db.Tx, provider *model.Provider, profile *model.Profile) (*model.Link, error) {
	if !provider.Join.Admits(profile) {
		return nil, model.Errorf(model.PermissionDenied, "account.sso_closed",
			"no account here is linked to yours at %s (subject %q). If you have a password, sign in with it and "+
				"link the two on your own page; otherwise ask an administrator", provider.Name, profile.Subject)
	}
	name, err := freeName(tx, profile.Name)
	if err != nil {
		return nil, err
	}
	user, err := addUser(tx, model.User{Name: name, Role: model.Member}, credential{})
	if err != nil {
		return nil, err
	}
	return addLink(tx, profile.Identity, user.ID)
}

// freeName numbers a name that is taken or reserved: people choose their own names at many providers.
func freeName(tx *db.Tx, wish string) (string, error) {
	const roomForNumber = "-000000"
	wish = strings.Join(strings.Fields(model.CanonicalName(wish)), ".")
	if model.CheckUserName("", wish+roomForNumber) != nil {
		wish = "user"
	}
	name := wish
	for number := 2; ; number++ {
		err := checkUnreserved(tx, name)
		if model.CodeOf(err) != model.InvalidInput {
			return name, err
		}
		name = fmt.Sprintf("%s-%d", wish, number)
	}
}

func addLink(tx *db.Tx, identity model.Identity, userID string) (*model.Link, error) {
	link, err := tx.Link(identity)
	switch {
	case err != nil:
		return nil, err
	case link == nil:
		link = &model.Link{Identity: identity, UserID: userID, CreatedAt: model.Now()}
		return link, tx.AddLink(link)
	case link.UserID != userID:
		return nil, model.Errorf(model.Conflict, "account.linked_already",
			"that account at the provider is already linked to another user")
	default:
		return link, nil
	}
}

// followGroups replaces the groups that a link gave with those that it gives now. Groups given by hand stay.
func followGroups(tx *db.Tx, user *model.User, link *model.Link, claimed []string) error {
	byHand := without(user.Groups, link.Groups)
	link.Groups = without(claimed, byHand)
	user.Groups = slices.Sorted(slices.Values(slices.Concat(byHand, link.Groups)))
	if err := tx.SaveLinkGroups(link); err != nil {
		return err
	}
	return tx.SaveUser(user)
}

func without(groups, others []string) []string {
	return slices.DeleteFunc(slices.Clone(groups), func(group string) bool { return slices.Contains(others, group) })
}
