package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/catflap/catflap/handlers/apptest"
)

const tokenVariable = "RNACOS_BACKUP_TOKEN=a-backup-token"

func TestBackupUnderWriteLoadRestoresElsewhere(t *testing.T) {
	origin := install(t, tokenVariable)
	origin.apply(exampleServer(t))
	origin.apply(`servers: [{uniqueKey: ops, name: ops, keys: [{name: w, secret: a-writer-key-0123456789, scopes: ` +
		`[admin]}], tools: [{builtin: "registry_*"}]}]`)
	p := origin.serve()

	var sent, saved atomic.Int64
	var done atomic.Bool
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			for !done.Load() && !t.Failed() {
				wantReply(t, p.postJSON(t, "/rnacos/mcp/ops/a-writer-key-0123456789", fmt.Sprintf(
					`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"registry_save_tool_spec",`+
						`"arguments":`+
						`{"group":"load","name":"t%d","description":"d",`+
						`"inputSchema":{"type":"object"},"confirm":true}}}`, sent.Add(1))), 200, `"isError":false`)
				saved.Add(1)
			}
		})
	}
	for saved.Load() < 100 && !t.Failed() {
		time.Sleep(time.Millisecond)
	}
	acknowledged := saved.Load()
	backup := origin.file("backup.zip", p.curl(t, http.MethodGet, "/rnacos/backup?token=a-backup-token", "").Body)
	done.Store(true)
	writers.Wait()
	origin.fail("is in use", "restore", backup)

	elsewhere := install(t, tokenVariable)
	wantText(t, elsewhere.run("restore", backup), "the secret key came from the backup token")
	restored := elsewhere.serve()
	wantReply(t, restored.postJSON(t, exampleURL, exampleCall), 200, exampleResult)
	var specs int64
	_, count, _ := strings.Cut(restored.curl(t, http.MethodGet, "/rnacos/v1/mcp/toolspec/list?groupFilter=load",
		"").Body, `"totalCount":`)
	if _, err := fmt.Sscanf(count, "%d", &specs); err != nil || specs < acknowledged {
		t.Errorf("%d writes were acknowledged before the backup, and it holds %d (%v)", acknowledged, specs, err)
	}
}

func TestRestoreWithAnAdministratorsPassword(t *testing.T) {
	const password = "correct horse 电池"
	origin := install(t, "RNACOS_INIT_ADMIN_USERNAME=admin", "RNACOS_INIT_ADMIN_PASSWORD="+password)
	origin.fail("there is no database", "backup", "-")
	origin.apply(exampleServer(t))
	origin.serve()
	backup := origin.file("backup.db", origin.run("backup", "-"))

	elsewhere := install(t)
	stdout, stderr, err := elsewhere.try("a typo\n", "restore", backup, "--backup-token", "another")
	apptest.Check(t, err)
	wantText(t, stderr+stdout, "does not unlock", "token is not the one", "was not recovered",
		"server my-server, tool query")
	stdout, _, err = elsewhere.try(password+"\r\n", "secret-key", "recover")
	apptest.Check(t, err)
	wantText(t, stdout, "came from an administrator's password")
	wantReply(t, elsewhere.serve().postJSON(t, exampleURL, exampleCall), 200, exampleResult)
}

func TestRestoreRevivesNoRevokedKey(t *testing.T) {
	catflap := install(t)
	catflap.apply(exampleServer(t))
	backup := filepath.Join(t.TempDir(), "backup.db")
	catflap.run("backup", backup)
	catflap.run("key", "revoke", "my-server", "example")
	wantText(t, catflap.run("restore", backup), "stay revoked: 1", "is kept in "+catflap.dir)
	catflap.run("call", "registry_delete_server", `{"server":"my-server"}`)
	wantText(t, catflap.run("restore", backup), "stay revoked: 1")
	wantReply(t, catflap.serve().postJSON(t, exampleURL, exampleCall), 403)
}

func TestLostSecretKeyCostsOnlyTheCredentials(t *testing.T) {
	catflap := install(t)
	config := exampleServer(t)
	catflap.apply(config)
	catflap.run("secret-key", "check")
	apptest.Check(t, os.Remove(filepath.Join(catflap.dir, "secret.key")))

	p := catflap.serve()
	wantText(t, p.log(), "secret.key is missing", "server my-server, tool query")
	wantReply(t, p.postJSON(t, exampleURL, `{"jsonrpc":"2.0","method":"tools/list","id":2}`), 200, exampleTool)
	wantReply(t, p.postJSON(t, exampleURL, exampleCall), 200, `"isError":true`, "secret.key is missing")
	catflap.fail("secret.key is missing", "secret-key", "check")
	p.stop(os.Interrupt)

	wantText(t, catflap.run("secret-key", "reset"), "server my-server, tool query")
	catflap.fail("earlier secret key", "secret-key", "check")
	catflap.apply(config)
	catflap.run("secret-key", "check")
	wantReply(t, catflap.serve().postJSON(t, exampleURL, exampleCall), 200, exampleResult)
}
