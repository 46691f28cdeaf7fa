package main

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
)

// postForm reports whether the console accepts a form.
func postForm(t *testing.T, address string, values url.Values) bool {
	t.Helper()
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	reply, err := client.PostForm(address, values)
	apptest.Check(t, err)
	defer reply.Body.Close()
	return reply.StatusCode == http.StatusSeeOther
}

func TestThePrintedSetupLinkMakesTheAdministrator(t *testing.T) {
	t.Parallel()
	i := install(t)
	server := i.serve()
	link := regexp.MustCompile(`http://\S+/setup\?token=\w+`).FindString(server.log())
	if !postForm(t, link, url.Values{"name": {"root"}, "password": {"first password"}, "repeat": {"first password"}}) {
		t.Fatalf("the link in this was refused:\n%s", server.log())
	}
	i.fail("last administrator", "user", "delete", "root")
	i.fail("at least 8 characters", "user", "add", "alice")

	_, stderr, err := i.try("\uFEFFsecond password\r\n", "user", "reset-password", "root")
	if err != nil || !postForm(t, server.URL+"/sign-in", url.Values{
		"name": {"root"}, "password": {"second password"},
	}) {
		t.Errorf("the new password does not work: %v %s", err, stderr)
	}
	_, _, err = i.try("alice's password", "user", "add", "alice", "--role", "editor")
	list := i.run("user", "list")
	if err != nil || !regexp.MustCompile(`alice +editor +- +never`).MatchString(list) {
		t.Errorf("adding gave %v, and the list is\n%s", err, list)
	}
	log := i.serve().log()
	if strings.Contains(log, "/setup") {
		t.Errorf("a set-up link is still offered:\n%s", log)
	}
}

func TestTheAdministratorCanComeFromTheEnvironment(t *testing.T) {
	t.Parallel()
	install(t, "RNACOS_INIT_ADMIN_PASSWORD=admin").fail("at least 8 characters", "serve", "--listen", "127.0.0.1:0")
	server := install(t, "RNACOS_INIT_ADMIN_USERNAME=ops", "RNACOS_INIT_ADMIN_PASSWORD=from the environment").serve()
	if !postForm(t, server.URL+"/sign-in", url.Values{"name": {"ops"}, "password": {"from the environment"}}) ||
		strings.Contains(server.log(), "/setup") || strings.Contains(server.log(), "from the environment") {
		t.Errorf("sign-in failed, or the log says too much:\n%s", server.log())
	}
}
