package console

import (
	"net/http"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/site"
	"github.com/catflap/catflap/web"
)

func home(v *visit) error { return v.redirect(v.page.Sidebar[0].Items[0].Path) }

func (v *visit) client() string { return site.Client(v.r) }

// passwordRepeated catches a typing mistake in a new password, which would lock its owner out.
func (v *visit) passwordRepeated(f *web.Form) bool {
	if v.r.PostForm.Get("password") == v.r.PostForm.Get("repeat") {
		return true
	}
	f.Values = v.r.PostForm
	return v.accept(f, model.Invalid("repeat", "console.repeat", "does not match the password"))
}

func setUp(v *visit) error {
	if err := v.Accounts.CheckSetupLink(v.ctx, v.query("token")); err != nil {
		return err
	}
	v.asVisitor()
	f := web.FormOf(account.SetUp{Name: "admin"})
	if v.passwordRepeated(f) {
		out, ok := submit(v, f, account.SetUp{Token: v.query("token")})
		if ok {
			v.remember(tokenKey, out.Token)
			return v.done("/welcome", "account.welcome", "Name", out.User.Name)
		}
	}
	return v.render(web.SetUpPage(f))
}

func signIn(v *visit) error {
	next := localPath(v.query("next"))
	if v.page.User != nil && v.r.Method == http.MethodGet {
		return v.redirect(next)
	}
	v.asVisitor()
	f := web.FormOf(nil)
	out, ok := submit(v, f, account.SignIn{Client: v.client()})
	if ok {
		v.remember(tokenKey, out.Token)
		return v.redirect(next)
	}
	if v.r.Method == http.MethodPost {
		v.Log.Warn("a sign-in was refused", "client", v.client()) // Not the name: it may be a password.
	}
	return v.renderSignIn(f)
}

func signOut(v *visit) error {
	v.asVisitor()
	if _, err := do(v, account.SignOut{Token: v.recall(tokenKey)}); err != nil {
		return err
	}
	v.remember(tokenKey, "")
	v.page.User = nil
	return v.done("/sign-in", "account.signed_out")
}

func changePassword(v *visit) error {
	v.asVisitor()
	f := web.FormOf(nil)
	if v.passwordRepeated(f) {
		out, ok := submit(v, f, account.ChangePassword{Name: v.page.User.Name, Client: v.client()})
		if ok {
			v.remember(tokenKey, out.Token)
			return v.done("/", "account.password_changed")
		}
	}
	return v.render(web.ChangePasswordPage(f))
}
