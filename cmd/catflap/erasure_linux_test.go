package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"golang.org/x/sys/unix"

	"github.com/catflap/catflap/handlers/apptest"
)

func TestHealthFollowsWritesUnderAFileSizeLimit(t *testing.T) {
	i := install(t)
	i.apply(stateServer)
	server := i.serve()
	limitFiles := func(size uint64) {
		limit := &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}
		apptest.Check(t, unix.Prlimit(server.Process.Pid, unix.RLIMIT_FSIZE, limit, nil))
	}
	memory := `{"confirm":true,"title":"t","content":"` + strings.Repeat("cat ", 100_000) + `"}`
	limitFiles(mib)
	var reply apptest.Reply
	for range 5 {
		reply = server.postJSON(t, statePath, callOf("web_add_memory", memory))
	}
	wantReply(t, reply, 200, "save_failed")
	for range 2 {
		server.wantHealth(t, 503, "limit on the size of files")
	}
	limitFiles(unix.RLIM_INFINITY)
	server.wantHealth(t, 200, "success")
	server.state(t, "web_add_memory", memory)
}

func TestACommandErasesWhatItDeletes(t *testing.T) {
	const word = "zanzibar"
	i := install(t)
	i.serve() // While it has the database open, a command's exit does not empty the log.
	i.run("call", "web_add_memory", `{"title":"kept","content":"cat"}`)

	added := i.run("call", "web_add_memory", `{"title":"`+word+`","content":"`+word+`"}`)
	i.run("call", "web_delete_memory", `{"memory_id":"`+gjson.Get(added, "memory_id").Str+`"}`)
	files, err := filepath.Glob(filepath.Join(i.dir, "*.db*"))
	apptest.Check(t, err)
	for _, file := range files {
		if strings.Contains(textOf(t, file), word) {
			t.Errorf("%s holds the deleted word", file)
		}
	}
}
