package main

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/handlers/apptest"
)

func TestAFlagIsRefusedWhereItCannotWork(t *testing.T) {
	t.Parallel()
	catflap := install(t)
	catflap.apply(stateServer)
	backup := filepath.Join(t.TempDir(), "backup.db")
	const serve = "serve --listen 127.0.0.1:0 "
	for line, want := range map[string]string{
		serve + "--max-commands 0":                "should be 1 or more",
		serve + "--node-id -1":                    "should be 1 or more",
		serve + "--node-address 127.0.0.1":        "should look like",
		serve + "--public-url a.test":             "should look like",
		serve + "--namespace a":                   `no flag "namespace"`,
		"key list state --max-commands 2":         "--max-commands has no effect on catflap key list",
		"--http-timeout 2 key create state a":     "--http-timeout has no effect on catflap key create",
		"key list state --scope admin":            `no flag "scope"`,
		"key revoke state a --dry-run":            `no flag "dry-run"`,
		"key create state a --rate -1":            "ratePerMinute",
		"key create state a --expires 2001-01-01": "expiresAt",
		"key create state a --expires 0d":         "expiresAt",
		"key create state a --scope host":         "scopes",
		"key create state a --user nobody":        "nobody",
		"backup FILE --http-timeout 2":            "--http-timeout has no effect on catflap backup",
		"backup FILE --namespace a":               `no flag "namespace"`,
		"backup FILE --backup-token a":            `no flag "backup-token"`,
		"backup FILE --key-file FILE":             "other than the backup",
	} {
		words := strings.Fields(line)
		for n := range words {
			words[n] = strings.ReplaceAll(words[n], "FILE", backup)
		}
		catflap.fail(want, words...)
	}

	// A variable is set for every command, so it is no mistake.
	catflap.env = []string{"CATFLAP_MAX_COMMANDS=2"}
	catflap.run("backup", backup, "--key-file", backup+".recovery")
	_, err := os.Stat(backup + ".recovery")
	apptest.Check(t, err)
}

func TestTheFlagsOfAKeyHold(t *testing.T) {
	t.Parallel()
	catflap := install(t)
	catflap.apply(stateServer)
	paths := map[string]string{}
	for name, flags := range map[string]string{
		"scope": "--scope web.read", "read-only": "--scope web.write --read-only",
		"tool": "--scope web.write --tool web_list_*", "rate": "--scope web.read --rate 1 --expires 1h",
	} {
		secret := catflap.run(strings.Fields("key create state " + name + " " + flags)...)
		paths[name] = keyURL("", "state", strings.TrimSpace(secret))
	}
	server := catflap.serve()
	for _, path := range paths {
		wantReply(t, server.postJSON(t, path, callOf("web_list_memories", "{}")), http.StatusOK, `"isError":false`)
		wantText(t, server.postJSON(t, path, callOf("web_add_memory", `{"title":"a","content":"b","confirm":true}`)).Body,
			"permission_denied")
	}
	wantText(t, server.postJSON(t, paths["rate"], callOf("web_list_memories", "{}")).Body, "over its rate limit")
	keys := catflap.run("call", "registry_list_keys", `{"server":"state"}`)
	if gjson.Get(keys, `keys.#(name=="rate").expiresAt`).Str == "" {
		t.Errorf("the keys are %s", keys)
	}
}

func TestMaxCommandsHolds(t *testing.T) {
	t.Parallel()
	catflap := installFixture(t, "")
	other := keyURL("", "all", strings.TrimSpace(catflap.run("key", "create", "all", "other")))
	server := catflap.serve("--max-commands", "1")
	wantText(t, server.postJSON(t, federatedPath, callOf("keep", `{"value":"mine"}`)).Body, "kept: mine")
	wantText(t, server.postJSON(t, other, callOf("kept", "{}")).Body, "--max-commands is 1")
	wantText(t, server.postJSON(t, federatedPath, callOf("kept", "{}")).Body, "kept: mine")
}
