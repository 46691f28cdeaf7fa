package console_test

import (
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

func TestAFormSentAfterTheSignInEndedIsExplained(t *testing.T) {
	app := apptest.Start(t)
	editor := consoletest.As(t, app, model.Editor)
	cookie := editor.Cookie
	editor.Post("/sign-out").LeadsTo("/sign-in")
	for _, editor.Cookie = range []string{editor.Cookie, cookie} {
		editor.Post("/servers/new", "uniqueKey", "late").
			Want(http.StatusUnauthorized, "Your sign-in has ended, so nothing was changed")
		editor.Post("/sign-out").LeadsTo("/sign-in")
	}
	consoletest.As(t, app, model.Viewer).Get("/servers/late/tools").Want(http.StatusNotFound)
}

func TestAFormOutlivesItsSignIn(t *testing.T) {
	app := apptest.Start(t)
	b := consoletest.NewBrowser(t, app)
	b.SignIn(consoletest.AddUser(app, "mei", model.Editor))
	inAnotherTab := func(path, form string) {
		b.Do(chromedp.Evaluate[chromedp.Void](`window.sent = false; fetch("` + path + `",
			{method: "POST", body: new URLSearchParams("` + form + `")}).then(() => window.sent = true); undefined`))
		b.Until("window.sent")
	}
	b.Open("/tool-specs/new")
	b.Until(`location.pathname == "/@public/tool-specs/new"`)
	b.Fill("name", "late", "description", "Typed with care", "parameter.name", "id")
	inAnotherTab("/sign-out", "")
	b.Click("#add-parameter")
	b.Sees("Your sign-in has ended")
	b.Submit()
	b.Sees("Your form was not saved")
	b.Screenshot("signed-out")
	inAnotherTab("/sign-in", "name=mei&password="+consoletest.Password)
	b.Follow("#send-again")
	b.Sees("Typed with care")
}
