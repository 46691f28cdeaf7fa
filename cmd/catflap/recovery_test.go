package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
)

func textOf(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	apptest.Check(t, err)
	return string(content)
}

func TestDefaultBackupRestoresWholeElsewhere(t *testing.T) {
	origin := install(t)
	origin.apply(exampleServer(t))
	backup := filepath.Join(t.TempDir(), "backup.db")
	wantText(t, origin.run("backup", backup), backup+".key")
	piped, stderr, err := origin.try("", "backup", "-")
	apptest.Check(t, err)
	printed := regexp.MustCompile(`catflap-recovery-\w+`).FindString(stderr)
	origin.run("call", "registry_run_backup")
	saved, err := filepath.Glob(filepath.Join(origin.dir, "backups", "manual-*.db"))
	apptest.Check(t, err)
	alone := origin.file("alone.db", piped)

	for name, restore := range map[string]struct {
		stdin string
		args  []string
	}{
		"beside":   {"", []string{backup}},
		"saved":    {"", saved},
		"typed":    {printed + "\n", []string{alone}},
		"key file": {"", []string{alone, "--key-file", origin.file("stderr.txt", stderr)}},
	} {
		elsewhere := install(t)
		stdout, _, err := elsewhere.try(restore.stdin, append([]string{"restore"}, restore.args...)...)
		apptest.Check(t, err)
		wantText(t, name+stdout, "came from the recovery key", "live again", "key example of server my-server")
		wantReply(t, elsewhere.serve().postJSON(t, exampleURL, exampleCall), 200, exampleResult)
	}

	secretKey := strings.TrimSpace(textOf(t, filepath.Join(origin.dir, "secret.key")))
	if strings.Contains(piped, printed) || strings.Contains(piped+stderr, secretKey) {
		t.Error("the backup holds a key that unlocks it")
	}
	late := install(t)
	wantText(t, late.run("restore", alone), "was not recovered")
	wantText(t, late.run("secret-key", "recover", "--key-file", backup+".key"), "came from the recovery key")
	late.run("secret-key", "check")

	other := origin.file("site.key", "a certificate's key")
	origin.fail("holds no recovery key", "backup", strings.TrimSuffix(other, ".key"))
	wantText(t, textOf(t, other), "a certificate's key")
}

func TestNoKeyFileWhenATokenUnlocksTheBackup(t *testing.T) {
	origin := install(t, tokenVariable)
	origin.serve()
	backup := filepath.Join(t.TempDir(), "backup.db")
	wantText(t, origin.run("backup", backup), "takes the backup token")
	if _, err := os.Stat(backup + ".key"); err == nil {
		t.Error("a recovery key lies beside a backup that does not need one")
	}
}

func TestRestoreNamesOnlyWhatItRevives(t *testing.T) {
	catflap := install(t)
	catflap.apply(exampleServer(t))
	backup := filepath.Join(t.TempDir(), "backup.db")
	catflap.run("backup", backup)
	report := catflap.run("restore", backup)
	if strings.Contains(report, "live again") {
		t.Errorf("nothing was revived, but restore said:\n%s", report)
	}
	catflap.run("call", "registry_delete_server", `{"server":"my-server"}`)
	wantText(t, catflap.run("restore", backup), "live again", "key example of server my-server")
}

func TestRestoreNamesThePeopleWhomItLetsBackIn(t *testing.T) {
	t.Parallel()
	catflap := install(t)
	for _, name := range []string{"alice", "bob", "carol", "dave"} {
		catflap.addMember(name)
	}
	catflap.apply(`servers: [{uniqueKey: team, access: [{group: eng}]}]`)
	catflap.run("key", "create", "team", "laptop", "--user", "alice")
	catflap.run("user", "disable", "dave")
	backup := filepath.Join(t.TempDir(), "backup.db")
	catflap.run("backup", backup)
	catflap.run("user", "disable", "alice")
	catflap.run("user", "update", "bob", "--leave", "eng")

	report := catflap.run("restore", backup)
	wantText(t, report, "user alice (member)", "key alice/laptop of server team", "user bob (member)")
	if strings.Contains(report, "user carol") || strings.Contains(report, "user dave") {
		t.Errorf("nothing changed for carol or dave, but restore said:\n%s", report)
	}
}
