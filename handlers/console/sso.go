package console

import (
	"net/http"
	"net/url"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/web"
)

// ticketCookie is apart from the session's, which has no room for a long way back.
func (v *visit) ticketCookie(ticket string, seconds int) *http.Cookie {
	return &http.Cookie{
		Name: v.session.Name() + "-sso", Value: ticket, Path: v.page.Base + web.CallbackPath, MaxAge: seconds,
		Secure: v.Site.Secure(), HttpOnly: true, SameSite: http.SameSiteLaxMode,
	}
}

func (v *visit) depart(input account.BeginSignIn) (account.Departure, error) {
	input.RedirectURL = v.Site.URL() + web.CallbackPath
	departure, err := op.Do(v.ctx, v.Operations, account.SSOVisitor(), input)
	if err == nil {
		http.SetCookie(v.w, v.ticketCookie(departure.Ticket, int(account.TicketLifetime.Seconds())))
	}
	return departure, err
}

// beginSSO is reached by a link: the content security policy lets no form lead to another site.
func beginSSO(v *visit) error {
	next := localPath(v.query("next"))
	departure, err := v.depart(account.BeginSignIn{Next: next})
	if err != nil {
		return v.failSSO(err, next)
	}
	http.Redirect(v.w, v.r, departure.URL, http.StatusSeeOther)
	return nil
}

func finishSSO(v *visit) error {
	input := account.FinishSignIn{Answer: v.page.Query, SignedInAs: v.caller.UserID}
	cookie, err := v.r.Cookie(v.ticketCookie("", 0).Name)
	if err == nil {
		input.Ticket = cookie.Value
	}
	http.SetCookie(v.w, v.ticketCookie("", -1))
	arrival, err := op.Do(v.ctx, v.Operations, account.SSOVisitor(), input)
	if err != nil {
		return v.failSSO(err, v.Accounts.WayBack(input.Ticket, v.query("state")))
	}
	if arrival.Token == "" {
		return v.done("/me/sign-in", "sso.linked")
	}
	v.remember(tokenKey, arrival.Token)
	return v.redirect(localPath(arrival.Next))
}

// failSSO gives the reason on the sign-in page, from which the person can try again or use a password.
func (v *visit) failSSO(failure error, next string) error {
	if v.page.User != nil || model.CodeOf(failure) == model.InternalError {
		return failure
	}
	// The page's own links, such as the one that changes the language, must not repeat the callback.
	v.page.Path = "/sign-in"
	v.page.Query = url.Values{"next": {localPath(next)}}
	f := web.FormOf(nil)
	v.accept(f, failure)
	return v.renderSignIn(f)
}

func (v *visit) renderSignIn(f *web.Form) error {
	needsSetup, err := v.Accounts.NeedsSetup(v.ctx)
	if err != nil {
		return err
	}
	provider, err := v.Accounts.Provider(v.ctx)
	if err != nil {
		return err
	}
	return v.render(web.SignInPage(f, needsSetup, provider))
}

func editProvider(v *visit) error {
	setting, err := do(v, account.GetProvider{})
	if err != nil {
		return err
	}
	f := web.FormOf(setting.Provider)
	saved, ok := submit(v, f, account.SetProvider{Seen: v.seen(f, op.SeenAs(setting.Provider))})
	if !ok {
		return v.render(web.ProviderPage(f, setting.Provider != nil, nil))
	}
	_, problem := do(v, account.CheckProvider{})
	if problem == nil {
		return v.done("/sso", "sso.saved")
	}
	// It is saved all the same: the provider may only be down for now.
	f = web.FormOf(saved.Provider)
	v.seen(f, op.SeenAs(saved.Provider))
	return v.render(web.ProviderPage(f, true, problem))
}

func removeProvider(v *visit) error {
	f := web.FormOf(nil)
	_, ok := submit(v, f, account.RemoveProvider{})
	if ok {
		return v.done("/sso", "sso.removed")
	}
	return v.render(web.RemoveProviderPage(f))
}

func linkSelf(v *visit) error {
	provider, err := v.Accounts.Provider(v.ctx)
	if err != nil {
		return err
	}
	f := web.FormOf(nil)
	if v.r.Method == http.MethodPost {
		departure, err := v.depart(account.BeginSignIn{Link: &account.SignIn{
			Name: v.page.User.Name, Password: v.r.PostForm.Get("currentPassword"), Client: v.client(),
		}})
		if v.accept(f, err) {
			// A redirect would count as the form's, which may not leave this site.
			v.w.Header().Set("Refresh", "0; url="+departure.URL)
			return v.render(web.LeavingPage(departure.URL))
		}
	}
	own, err := do(v, account.ListOwnLinks{})
	if err != nil {
		return err
	}
	return v.render(web.OwnLinksPage(f, provider, own.Links))
}

func editLinks(v *visit) error {
	name := v.param("name")
	listed, err := do(v, account.ListLinks{Name: name})
	if err != nil {
		return err
	}
	setting, err := do(v, account.GetProvider{})
	if err != nil {
		return err
	}
	f := web.FormOf(nil)
	if setting.Provider != nil {
		f.Values.Set("issuer", setting.Provider.Issuer)
	}
	_, ok := submit(v, f, account.LinkUser{Name: name})
	if ok {
		return v.done(web.LinksPath(name), "sso.link_added")
	}
	return v.render(web.LinksPage(f, name, listed.Links))
}

func removeLink(v *visit) error {
	identity := model.Identity{Issuer: v.query("issuer"), Subject: v.query("subject")}
	if _, err := do(v, account.UnlinkUser{Name: v.param("name"), Identity: identity}); err != nil {
		return err
	}
	return v.done(web.LinksPath(v.param("name")), "sso.link_removed")
}
