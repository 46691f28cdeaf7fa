package main

import (
	"bytes"
	"database/sql"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
)

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	apptest.Check(t, err)
	return content
}

// refusesToServe checks the message of a start that fails, and that the database and key are as they were.
func (i *installation) refusesToServe(want ...string) {
	i.t.Helper()
	files := func() []byte {
		return append(readFile(i.t, i.database()), readFile(i.t, filepath.Join(i.dir, "secret.key"))...)
	}
	before := files()
	p := &process{Cmd: i.command("serve", "--listen", "127.0.0.1:0")}
	p.Stderr = p
	apptest.Check(i.t, p.Start())
	waitUntil(i.t, "serve gives up or listens", func() bool {
		return ended(strconv.Itoa(p.Process.Pid)) || listening.MatchString(p.log())
	})
	_ = p.Process.Kill() // It has normally ended.
	_ = p.Wait()
	if p.ProcessState.ExitCode() != 1 {
		i.t.Errorf("serve ended with %v", p.ProcessState)
	}
	wantText(i.t, p.log(), want...)
	if !bytes.Equal(files(), before) {
		i.t.Errorf("a start that said %q changed the files", p.log())
	}
}

// onSmallDisk has its data folder on a file system of its own.
func onSmallDisk(t *testing.T) (i *installation, disk string) {
	i = install(t)
	disk = filepath.Dir(i.dir)
	if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=16m"); err != nil {
		t.Skipf("needs the right to mount a tmpfs: %v", err)
	}
	t.Cleanup(func() { apptest.Check(t, syscall.Unmount(disk, syscall.MNT_DETACH)) })
	i.apply(stateServer)
	return i, disk
}

func fill(t *testing.T, disk string) (free func()) {
	path := filepath.Join(disk, "ballast")
	if err := os.WriteFile(path, make([]byte, 16*mib), 0o600); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("the disk did not fill: %v", err)
	}
	return func() { apptest.Check(t, os.Remove(path)) }
}

func (p *process) wantHealth(t *testing.T, status int, text string) {
	t.Helper()
	wantReply(t, p.curl(t, http.MethodGet, "/rnacos/health", ""), status, text)
}

func TestReliabilityFullDisk(t *testing.T) {
	t.Parallel()
	const advice = "the disk is full; free some space"
	i, disk := onSmallDisk(t)
	server := i.serve()
	backup := filepath.Join(t.TempDir(), "backup.db")
	large := `{"confirm":true,"title":"t","content":"` + strings.Repeat("cat ", 100_000) + `"}`
	server.state(t, "web_add_memory", `{"confirm":true,"title":"before","content":"cat"}`)
	i.run("backup", backup)
	earlier := readFile(t, backup)

	free := fill(t, disk)
	server.wantHealth(t, 503, advice)
	wantReply(t, server.postJSON(t, statePath, callOf("web_add_memory", large)), 200, "save_failed",
		"nothing was saved: "+advice)
	wantText(t, server.state(t, "web_search_memories", `{"query":"cat"}`).Raw, `"count":1`, "before")
	i.fail(advice, "backup", backup)
	if !bytes.Equal(readFile(t, backup), earlier) {
		t.Error("a failed backup changed the earlier one")
	}

	free()
	server.wantHealth(t, 200, "success")
	server.state(t, "web_add_memory", large)
	server.stop(syscall.SIGTERM)

	free = fill(t, disk)
	i.refusesToServe("disk", "space")
	i.fail("no space left", "restore", backup)
	free()
	wantText(t, i.run("call", "web_list_memories"), `"total": 2`)
	checkSound(t, i.database())
}

func TestReliabilityReadOnlyFolder(t *testing.T) {
	t.Parallel()
	// Permissions would not stop root.
	i, disk := onSmallDisk(t)
	apptest.Check(t, syscall.Mount("", disk, "", syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
	i.refusesToServe(i.dir, "permissions")
	(&installation{t: t, dir: filepath.Join(disk, "new")}).fail("choose another with --data", "export")
}

func TestReliabilityUnusableDatabase(t *testing.T) {
	t.Parallel()
	sound := install(t)
	backup := filepath.Join(t.TempDir(), "backup.db")
	sound.apply(stateServer)
	sound.run("call", "web_add_memory", `{"title":"kept","content":"c"}`)
	sound.run("backup", backup)
	whole := readFile(t, sound.database())
	withPageLost := func(table string) []byte {
		const pageSize = 4096
		page, err := strconv.Atoi(sound.selectAll(`SELECT rootpage FROM sqlite_schema WHERE name = '` + table + `'`)[0])
		apptest.Check(t, err)
		damaged := bytes.Clone(whole)
		clear(damaged[(page-1)*pageSize : page*pageSize])
		return damaged
	}
	holding := func(content []byte) *installation {
		i := sound.copy()
		apptest.Check(t, os.WriteFile(i.database(), content, 0o600))
		return i
	}

	for _, content := range [][]byte{
		nil, whole[:len(whole)/2], []byte(strings.Repeat("not a database ", 500)), withPageLost("settings"),
	} {
		i := holding(content)
		i.refusesToServe("bring back a backup with catflap restore")
		i.run("restore", backup)
		wantText(t, i.run("call", "web_list_memories"), "kept")
	}

	// Damage that a start does not meet is named by the first call that does, and from then on by health.
	server := holding(withPageLost("memories")).serve()
	wantReply(t, server.postJSON(t, statePath, callOf("web_list_memories", "{}")), 200, "the database is damaged",
		"catflap restore")
	server.wantHealth(t, 503, "the database is damaged")

	newer := sound.copy()
	withSQLite(t, newer.database(), func(raw *sql.DB) {
		selectAll(t, raw, `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)`)
	})
	newer.refusesToServe("a newer Catflap wrote it", "upgrade Catflap")
}

func TestReliabilityPortInUse(t *testing.T) {
	t.Parallel()
	taken, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	apptest.Check(t, err)
	defer taken.Close()
	i := install(t)
	address := taken.Addr().String()
	i.fail(address+" is in use; stop what listens there, or choose another address with --listen", "serve", "--listen",
		address)
	if _, err := os.Stat(i.dir); err == nil {
		t.Error("a start that failed made a data folder")
	}
}

// installAPI is installEcho with another API behind the tool, and more fields for its route.
func installAPI(t *testing.T, api http.HandlerFunc, route string) *installation {
	backend := httptest.NewServer(api)
	t.Cleanup(backend.Close)
	i := install(t)
	i.apply(`
toolSpecs: [{name: echo, description: d, inputSchema: {type: object}}]
servers:
  - {uniqueKey: echo, keys: [{name: test, secret: echo-key}], tools: [{toolName: echo, routeRule: {url: "` +
		backend.URL + `", ` + route + `}}]}`)
	return i
}

func TestReliabilityTermFinishesCalls(t *testing.T) {
	t.Parallel()
	const calls = 20
	arrived := make(chan bool, calls)
	release := make(chan bool)
	i := installAPI(t, func(w http.ResponseWriter, r *http.Request) {
		arrived <- true
		select {
		case <-release:
			_, _ = w.Write([]byte("finished"))
		case <-r.Context().Done():
		}
	}, "timeout: 5m")
	server := i.serve()
	nextEvent := openSSE(t, server)
	replies := make(chan string, calls)
	for range calls {
		go func() {
			reply, _ := server.send(t.Context(), http.MethodPost, echoPath, strings.NewReader(echoCall))
			replies <- reply
		}()
	}
	waitUntil(t, "the calls reach the backend", func() bool { return len(arrived) == calls })
	apptest.Check(t, server.Process.Signal(syscall.SIGTERM))
	// Streams end as the shutdown begins.
	waitUntil(t, "the stream ends", func() bool { return nextEvent() == "" })
	close(release)
	for range calls {
		wantText(t, <-replies, "finished")
	}
	<-server.exited
	if !server.ProcessState.Success() {
		t.Errorf("serve ended with %v:\n%s", server.ProcessState, server.log())
	}
	logged := strings.Count(i.run("call", "registry_list_calls", `{"tool":"echo","outcome":"ok"}`), `"tool": "echo"`)
	if logged != calls {
		t.Errorf("the call log has %d of %d calls", logged, calls)
	}
}
