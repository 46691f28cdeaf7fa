package main

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/pgtest"
	"github.com/catflap/catflap/handlers/apptest"
)

func signedInAt(t *testing.T, node *process) *consoleUser {
	admin := newConsoleUser(t, node.URL, nil)
	wantRedirect(t, admin.signIn("admin", consolePassword), "/")
	return admin
}

// wantNodes checks that the Nodes page lists these nodes as serving, and no other.
func wantNodes(t *testing.T, admin *consoleUser, nodes ...*process) {
	t.Helper()
	page := admin.get("/nodes")
	for _, node := range nodes {
		wantReply(t, page, http.StatusOK, ">"+node.URL+"<")
	}
	listed := strings.Count(page.Body, `<span class="mono">http`)
	serving := strings.Count(page.Body, "Serving")
	if listed != len(nodes) || serving != len(nodes) {
		t.Errorf("%d nodes are listed and %d serve, want %d", listed, serving, len(nodes))
	}
}

func wantNoBackupYet(t *testing.T, admin *consoleUser) {
	t.Helper()
	page := admin.get("/backups")
	wantReply(t, page, http.StatusOK, "None yet")
	if strings.Contains(page.Body, "The last backup") {
		t.Error("the page speaks of a backup that another machine made")
	}
}

func TestBackingUpAndRestoringSeveralNodes(t *testing.T) {
	t.Parallel()
	postgres := pgtest.Start(t)
	env := []string{sharedKey, firstAdministrator, "CATFLAP_DATABASE=" + postgres.NewDatabase(t)}
	first := install(t, env...)
	first.apply(memoryServer)
	front := newProxy(t)
	site := "https://" + front.address
	var nodes []*process
	for _, machine := range []*installation{first, install(t, env...), install(t, env...)} {
		nodes = append(nodes, machine.serve("--public-url", site))
	}
	admin := newConsoleUser(t, site, front.serveHTTPS(nodes...))
	wantRedirect(t, admin.signIn("admin", consolePassword), "/")
	for _, node := range nodes { // The proxy sends each request to the next node.
		wantNodes(t, admin, nodes...)
		wantReply(t, node.postJSON(t, memoryPath, addMemory("through "+node.URL)), 200, `"isError":false`)
	}

	first.run("call", "registry_run_backup")
	pages := ""
	for range nodes {
		pages += admin.get("/backups").Body
	}
	if strings.Count(pages, "was saved and verified") != 1 || strings.Count(pages, "is not in this folder") != 2 {
		t.Error("the backup is in one node's folder, and the other two should say so")
	}
	download := admin.send(http.MethodPost, "/backups/download", nil)
	wantReply(t, download, http.StatusOK)
	backup := first.file("backup.db", download.Body)
	wantReply(t, nodes[0].postJSON(t, memoryPath, addMemory("too late")), 200, `"isError":false`)

	nodes[0].stop(os.Interrupt)
	nodes[1].stop(os.Interrupt)
	wantNodes(t, admin, nodes[2])
	first.fail("is in use", "restore", backup)
	nodes[2].stop(os.Kill)

	restorer := install(t, env...)
	waitUntil(t, "PostgreSQL has let go of the killed node", func() bool {
		_, _, err := restorer.try("", "restore", backup)
		return err == nil
	})
	restored := []*process{restorer.serve(), install(t, env...).serve()}
	for _, node := range restored {
		admin := signedInAt(t, node)
		wantNodes(t, admin, restored...)
		wantNoBackupYet(t, admin)
		memories := node.postJSON(t, memoryPath, callOf("web_list_memories", "{}"))
		wantReply(t, memories, 200, "through "+nodes[0].URL, "through "+nodes[1].URL, "through "+nodes[2].URL)
		if strings.Contains(memories.Body, "too late") {
			t.Error("a write from after the backup is there")
		}
	}
}

func TestARestoreForgetsTheOldMachine(t *testing.T) {
	t.Parallel()
	old := install(t, sharedKey, firstAdministrator)
	node := old.serve()
	old.run("call", "registry_run_backup")
	backup := filepath.Join(t.TempDir(), "backup.db")
	old.run("backup", backup)
	node.stop(os.Interrupt)

	// The database's own file can be restored too, and unlike a backup it holds the state of the last one.
	for _, file := range []string{backup, filepath.Join(old.dir, "catflap.db")} {
		moved := install(t, sharedKey)
		moved.run("restore", file)
		node := moved.serve()
		admin := signedInAt(t, node)
		wantNodes(t, admin, node)
		wantNoBackupYet(t, admin)
	}
}

func TestALostSecretKeyShowsInTheConsole(t *testing.T) {
	t.Parallel()
	catflap := install(t, firstAdministrator)
	catflap.apply(exampleServer(t))
	catflap.serve().stop(os.Interrupt)
	apptest.Check(t, os.Remove(filepath.Join(catflap.dir, "secret.key")))
	const lost, unreadable = "The secret key is lost", "These credentials cannot be decrypted"

	node := catflap.serve()
	admin := signedInAt(t, node)
	for _, path := range []string{"/overview", "/servers", "/backups"} {
		wantReply(t, admin.get(path), http.StatusOK, lost, "catflap secret-key recover")
	}
	wantReply(t, admin.get("/overview"), http.StatusOK, unreadable, "server my-server")
	node.stop(os.Interrupt)

	catflap.run("secret-key", "reset")
	overview := signedInAt(t, catflap.serve()).get("/overview")
	wantReply(t, overview, http.StatusOK, unreadable, "Enter them again", "server my-server")
	if strings.Contains(overview.Body, lost) {
		t.Error("the key is still called lost")
	}
}
