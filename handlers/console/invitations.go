package console

import (
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/web"
)

func listInvitations(v *visit) error {
	list, err := do(v, account.ListInvitations{})
	if err != nil {
		return err
	}
	return v.render(web.InvitationsPage(pageOf(v, list.Invitations)))
}

// invite answers with the link itself: a redirect would have to keep it somewhere.
func invite(v *visit) error {
	f := web.FormOf(account.Invite{Role: model.Member, Days: 7})
	out, ok := submit(v, f, account.Invite{})
	if ok {
		return v.render(web.InvitedPage(out.Invitation, v.Site.URL()+out.Path))
	}
	return v.render(web.InvitePage(f))
}

func revokeInvitation(v *visit) error {
	if _, err := do(v, account.RevokeInvitation{ID: v.param("id")}); err != nil {
		return err
	}
	return v.done("/users/invitations", "invitations.was_revoked")
}

func join(v *visit) error {
	invitation, err := v.Accounts.Invitation(v.ctx, v.query("token"))
	if err != nil {
		return err
	}
	v.asVisitor()
	f := web.FormOf(account.Join{Name: invitation.Name})
	if v.passwordRepeated(f) {
		out, ok := submit(v, f, account.Join{Token: v.query("token")})
		if ok {
			v.remember(tokenKey, out.Token)
			return v.done("/me", "invitations.joined", "Name", out.User.Name)
		}
	}
	return v.render(web.JoinPage(f, invitation))
}
