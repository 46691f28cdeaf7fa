package console

import (
	"net/http"
	"net/url"

	"github.com/catflap/catflap/web"
)

// askToSignIn answers a request that needs a user and has none.
func (v *visit) askToSignIn() error {
	reading := v.r.Method != http.MethodPost
	wasSignedIn := !v.session.IsNew
	switch {
	case !reading && wasSignedIn && v.page.Path != "/sign-out":
		// A redirect would lose the form. From here the browser can send it again, files and all.
		v.status = http.StatusUnauthorized
		return v.render(web.SignedOutPage())
	case !reading:
		return v.redirect("/sign-in")
	}
	next := v.r.URL.RequestURI()
	if v.pathNamespace() != "" {
		next = web.InNamespace(v.pathNamespace(), next)
	}
	if next == "/" || v.fromScript() {
		return v.redirect("/sign-in")
	}
	return v.redirect("/sign-in?next=" + url.QueryEscape(next))
}
