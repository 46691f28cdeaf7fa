package giteatest

import (
	"github.com/chromedp/chromedp"

	"github.com/catflap/catflap/handlers/console/consoletest"
)

// SignIn fills in Gitea's sign-in page, which the browser is at or on its way to.
func SignIn(b *consoletest.Browser, user string) {
	b.Until(`document.readyState == "complete" && !!document.querySelector("#user_name")`)
	b.Do(chromedp.SetValue(chromedp.CSS("#user_name"), user), chromedp.SetValue(chromedp.CSS("#password"), Password))
	b.Follow(`form[action$="/user/login"] button.primary`)
}

// Consent approves an application. Gitea asks each user once.
func Consent(b *consoletest.Browser) {
	b.Until(`document.readyState == "complete" && !!document.querySelector("#authorize-app")`)
	b.Follow("#authorize-app")
}
