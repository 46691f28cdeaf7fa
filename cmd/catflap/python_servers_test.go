package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
)

// pythonServers finds the folder of programs that the requirements in clientsDir install.
func pythonServers(t *testing.T) string {
	program, err := exec.LookPath("mcp-server-git")
	apptest.Need(t, "the packages of "+clientsDir+"/requirements.txt, on PATH", err)
	program, err = filepath.EvalSymlinks(program)
	apptest.Check(t, err)
	return filepath.Dir(program)
}

func TestPythonServers(t *testing.T) {
	t.Parallel()
	bin := pythonServers(t)
	script, err := filepath.Abs(filepath.Join(clientsDir, "fastmcp_server.py"))
	apptest.Check(t, err)
	repository := t.TempDir()
	apptest.Check(t, exec.CommandContext(t.Context(), "git", "init", "-q", repository).Run())
	apptest.Check(t, os.WriteFile(filepath.Join(repository, "notes.txt"), []byte("tea\n"), 0o600))
	i := install(t)
	i.apply(fmt.Sprintf(`
upstreams:
  - {name: git, command: ["%[1]s/mcp-server-git", --repository, %[2]q], shared: true}
  - {name: time, command: ["%[1]s/mcp-server-time"], shared: true}
  - {name: shop, command: ["%[1]s/python", %[3]q]}
servers:
  - uniqueKey: py
    keys: [{name: test, secret: python-key}]
    tools: [{upstream: git}, {upstream: time}, {upstream: shop}]
`, bin, repository, script))
	server := i.serve()
	ask := func(method, params string, want ...string) {
		t.Helper()
		request := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params)
		wantText(t, server.postJSON(t, "/rnacos/mcp/py/python-key", request).Body, want...)
	}
	call := func(tool, arguments string, want ...string) {
		t.Helper()
		ask("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, arguments), want...)
	}
	ask("tools/list", "{}", "git_commit", "convert_time", "ui://shop/window")

	inRepository := fmt.Sprintf(`{"repo_path":%q`, repository)
	call("git_status", inRepository+`}`, "notes.txt")
	call("git_add", inRepository+`,"files":["notes.txt"]}`, "staged")
	call("git_commit", inRepository+`,"message":"记下茶"}`, "committed")
	call("git_log", inRepository+`}`, "记下茶")

	call("convert_time", `{"source_timezone":"UTC","time":"03:00","target_timezone":"Asia/Tokyo"}`, "T12:00:00+09:00")
	call("get_current_time", `{"timezone":"Nowhere/Land"}`, "Nowhere/Land", "rror")

	call("divide", `{"a":3,"b":2}`, `"structuredContent":{"result":1.5}`)
	call("divide", `{"a":3,"b":0}`, "divided by zero", `"isError":true`)
	call("window", `{}`, "a page")
	ask("resources/read", `{"uri":"shop://stock/tea"}`, "3 of tea")
	ask("prompts/get", `{"name":"greet","arguments":{"name":"猫"}}`, "你好, 猫")
}
