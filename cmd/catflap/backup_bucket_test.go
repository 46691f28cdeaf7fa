package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/apptest/s3test"
)

func TestABackupInABucketRestoresWholeElsewhere(t *testing.T) {
	s3 := s3test.Start(t)
	origin := install(t)
	origin.apply(exampleServer(t))
	const key = "one 备份.db"
	_, stderr, err := origin.try("", "backup", s3test.URL(key))
	apptest.Check(t, err)
	printed := regexp.MustCompile(`catflap-recovery-\w+`).FindString(stderr)
	keyFile := filepath.Join(t.TempDir(), "recovery.key")
	origin.run("backup", s3test.URL(key), "--key-file", keyFile)
	wantText(t, origin.run("call", "registry_set_backup_schedule", `{"bucket":"s3://backups/daily"}`), printed)
	origin.run("call", "registry_run_backup")
	origin.run("backup", s3test.URL("daily/"))

	secretKey := strings.TrimSpace(textOf(t, filepath.Join(origin.dir, "secret.key")))
	keys := s3.Keys()
	if len(keys) != 3 {
		t.Fatalf("the bucket holds %q", keys)
	}
	for _, key := range keys {
		content, _ := s3.Get(key)
		for _, secret := range []string{printed, secretKey, s3test.Secret} {
			if strings.Contains(content, secret) {
				t.Errorf("%s holds %q", key, secret)
			}
		}
	}

	for restored, args := range map[string][]string{
		key:     {"restore", s3test.URL(key)},
		keys[1]: {"restore", s3test.URL("daily/"), "--key-file", keyFile},
	} {
		elsewhere := install(t)
		stdout, _, err := elsewhere.try(printed+"\n", args...)
		apptest.Check(t, err)
		wantText(t, stdout, "restored "+s3test.URL(restored), "came from the recovery key")
		wantReply(t, elsewhere.serve().postJSON(t, exampleURL, exampleCall), 200, exampleResult)
	}

	content, metadata := s3.Get(key)
	s3.Put("changed.db", strings.Replace(content, "my-server", "my-servex", 1), metadata)
	s3.Put("notes.txt", "someone's notes", nil)
	origin.fail("did not put it there", "backup", s3test.URL("notes.txt"))
	origin.fail("never sent to a bucket", "backup", s3test.URL(key), "--key-file", s3test.URL("key"))
	origin.fail("NoSuchBucket", "backup", "s3://absent/")
	fresh := install(t)
	fresh.fail("SHA-256", "restore", s3test.URL("changed.db"))
	fresh.fail("not a Catflap backup", "restore", s3test.URL("notes.txt"))
	fresh.fail("end the URL with /", "restore", s3test.URL("absent.db"))
	fresh.fail("holds no", "restore", s3test.URL("empty/"))
	fresh.fail("should look like", "restore", "s3://")
	for variable, want := range map[string]string{
		"AWS_SECRET_ACCESS_KEY=wrong":                              "SignatureDoesNotMatch",
		"AWS_SECRET_ACCESS_KEY=":                                   "set AWS_ACCESS_KEY_ID",
		"AWS_ENDPOINT_URL=" + os.Getenv("AWS_ENDPOINT_URL") + "/x": "with no path",
		"AWS_CA_BUNDLE=" + keyFile:                                 "no certificate",
	} {
		fresh.env = []string{variable}
		fresh.fail(want, "restore", s3test.URL(key))
	}
	for _, pattern := range []string{"catflap.db", ".download"} {
		left, err := filepath.Glob(filepath.Join(fresh.dir, pattern))
		if len(left) > 0 || err != nil {
			t.Errorf("refused restores left %q, %v", left, err)
		}
	}
}

func TestARestoredCopyLeavesTheBucketAloneUntilResumed(t *testing.T) {
	s3 := s3test.Start(t)
	origin := install(t)
	origin.run("call", "registry_set_backup_schedule", `{"bucket":"s3://backups/daily"}`)
	origin.run("call", "registry_run_backup")

	copied := install(t)
	apptest.Check(t, os.MkdirAll(copied.dir, 0o700))
	origin.run("backup", filepath.Join(copied.dir, "catflap.db"))
	copied.run("call", "registry_run_backup")
	var restored *installation
	for _, source := range []string{filepath.Join(origin.dir, "catflap.db"), s3test.URL("daily/")} {
		restored = install(t)
		wantText(t, restored.run("restore", source), "s3://backups/daily/ is paused", `'{"bucketPaused": false}'`)
		restored.run("call", "registry_set_backup_schedule", `{"keep":1,"bucket":"s3://backups/daily"}`)
		restored.run("call", "registry_run_backup")
	}
	if len(s3.Keys()) != 1 {
		t.Fatalf("with the copies paused, the bucket holds %q", s3.Keys())
	}

	restored.run("call", "registry_set_backup_schedule", `{"bucketPaused": false}`)
	copied.run("call", "registry_set_backup_schedule", `{"bucket":"s3://backups/other"}`)
	for _, sender := range []*installation{origin, restored, copied} {
		sender.run("call", "registry_run_backup")
	}
	if len(s3.Keys()) != 4 {
		t.Errorf("after resuming, the bucket holds %q", s3.Keys())
	}
}
