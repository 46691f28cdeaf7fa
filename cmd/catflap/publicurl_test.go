package main

import (
	"os"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
)

func TestCommandsPrintLinksUnderThePublicURL(t *testing.T) {
	t.Parallel()
	catflap := install(t, firstAdministrator)
	server := catflap.serve("--public-url", "https://"+publicHost+"/gateway/")
	_, stderr, err := catflap.try("", "key", "create", "nekobot", "laptop")
	apptest.Check(t, err)
	wantText(t, stderr, "https://"+publicHost+"/gateway/rnacos/mcp/nekobot/")
	wantText(t, catflap.run("user", "invite", "vera"), "https://"+publicHost+"/gateway/join")

	server.stop(os.Interrupt)
	server = catflap.serve()
	wantText(t, catflap.run("user", "invite", "noor"), server.URL+"/join")
}
