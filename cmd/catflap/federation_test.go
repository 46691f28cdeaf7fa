package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/backend/upstream/upstreamtest"
)

const (
	federatedPath   = "/rnacos/mcp/all/federated-key"
	federatedServer = "servers: [{uniqueKey: all, keys: [{name: k, secret: federated-key}], tools: [%s]}]\n"
)

// npmProgram is the main script of one of the pinned packages.
func npmProgram(t *testing.T, name string) string {
	t.Helper()
	_, err := exec.LookPath("node")
	apptest.Need(t, "Node.js", err)
	path, err := filepath.Abs(filepath.Join(clientsDir, "node_modules", "@modelcontextprotocol", name, "dist",
		"index.js"))
	apptest.Check(t, err)
	_, err = os.Stat(path)
	apptest.Need(t, "npm install in "+clientsDir, err)
	return path
}

func runNode(t *testing.T, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, "node", args...)
	command.Dir = t.TempDir()
	output, err := command.CombinedOutput()
	return string(output), err
}

func installFixture(t *testing.T, settings string, env ...string) *installation {
	i := install(t, env...)
	i.apply("upstreams: [{name: fixture, command: " + upstreamtest.CommandJSON() + ", " + settings + "}]\n" +
		fmt.Sprintf(federatedServer, "{upstream: fixture}"))
	return i
}

func TestOfficialConformanceSuite(t *testing.T) {
	t.Parallel()
	suite := npmProgram(t, "conformance")
	address := installFixture(t, "").serve().URL + federatedPath
	for revision, required := range map[string]int{"2025-11-25": 30, "2026-07-28": 37} {
		output, err := runNode(t, suite, "server", "--url", address, "--requirements", revision)
		// The suite also runs scenarios of extensions and drafts, which it lists again as not scored.
		_, summary, _ := strings.Cut(output, "=== SUMMARY ===")
		all, unscored, _ := strings.Cut(summary, "Not scored")
		passed := 0
		for _, match := range regexp.MustCompile(`(?m)^✓ (\S+): [1-9]\d* passed, 0 failed`).FindAllStringSubmatch(all,
			-1) {
			if !strings.Contains(unscored, " "+match[1]+" (") {
				passed++
			}
		}
		t.Logf("%s: %d of %d", revision, passed, required)
		if err != nil || passed != required {
			t.Errorf("the suite ended with %v:\n%s", err, output)
		}
	}
}

func TestReferenceServersWithTheTypeScriptSDK(t *testing.T) {
	t.Parallel()
	everything := npmProgram(t, "server-everything")
	filesystem := npmProgram(t, "server-filesystem")
	memory := npmProgram(t, "server-memory")
	folder, err := filepath.EvalSymlinks(t.TempDir())
	apptest.Check(t, err)
	i := install(t, "GRAPH="+filepath.Join(t.TempDir(), "graph.jsonl"))
	i.apply(fmt.Sprintf(`upstreams:
  - {name: everything, command: [node, %q]}
  - {name: files, command: [node, %q, %q]}
  - {name: memory, command: [node, %q], env: {MEMORY_FILE_PATH: "${GRAPH}"}}
`+federatedServer, everything, filesystem, folder, memory,
		"{upstream: everything, prefix: all_}, {upstream: files}, {upstream: memory}"))
	script, err := filepath.Abs(filepath.Join(clientsDir, "federated.mjs"))
	apptest.Check(t, err)
	output, err := runNode(t, script, i.serve().URL+federatedPath, folder)
	t.Log(output)
	if err != nil || !strings.HasSuffix(output, " tools\n") {
		t.Errorf("the script ended with %v", err)
	}
}

func TestUpstreamPathsAreRelativeToTheFile(t *testing.T) {
	t.Parallel()
	i := install(t)
	file := i.file("catflap.yaml", "upstreams: [{name: near, command: [./server, "+upstreamtest.Command()[1]+"]}]\n")
	apptest.Need(t, "symbolic links", os.Symlink(upstreamtest.Command()[0], filepath.Join(filepath.Dir(file),
		"server")))
	i.run("apply", file)
	got := i.run("call", "registry_get_upstream", `{"name":"near"}`)
	if !strings.Contains(got, "Returns its arguments") {
		t.Errorf("the command was not found beside the file: %.500s", got)
	}
	i.fail("line 2", "apply", i.file("bad.yaml",
		"upstreams:\n  - {name: a, command: [x], env: {A: \"${CATFLAP_UNSET}\"}}\n"))
}
