package system_test

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/apptest/s3test"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/system"
)

func wantKeys(t *testing.T, s3 *s3test.Server, want ...string) {
	t.Helper()
	slices.Sort(want)
	got := s3.Keys()
	if !slices.Equal(got, want) {
		t.Errorf("the bucket holds %q, want %q", got, want)
	}
}

func wantSent(t *testing.T, app *apptest.App, want bool) {
	t.Helper()
	ran, err := app.Archive.SendIfDue(t.Context())
	if ran != want || err != nil {
		t.Fatalf("sent: %v, %v; want %v", ran, err, want)
	}
}

func wantMetrics(t *testing.T, app *apptest.App, lines ...string) {
	t.Helper()
	text := app.Fetch(http.MethodGet, "/rnacos/metrics", "").Body
	for _, line := range lines {
		if !strings.Contains(text, line) {
			t.Errorf("the metrics lack %s", line)
		}
	}
}

func TestTheBucketKeepsItsOwnNumberAndNoKey(t *testing.T) {
	s3 := s3test.Start(t)
	app := apptest.Start(t)
	early := apptest.Do(app, system.RunBackup{}).File
	set := apptest.Do(app, system.SetBackupSchedule{Keep: new(1), Bucket: new(s3test.URL("a")), BucketKeep: new(2)})
	if set.RecoveryKey != app.Store.Vault().RecoveryKey() || set.Bucket != s3test.URL("a/") {
		t.Errorf("%+v", set)
	}
	wantSent(t, app, true)
	wantSent(t, app, false)
	wantKeys(t, s3, "a/"+early)

	old := db.BackupName(daysAgo(9), true)
	kept := []string{"a/" + db.BackupName(daysAgo(2), true), "a/notes.db", "a/deeper/" + old, "ab/" + old, old}
	for _, key := range append(kept, "a/"+old) {
		s3.Put(key, "earlier", nil)
	}
	status := wantRun(t, app, true)
	wantKeys(t, s3, append(kept, "a/"+early, "a/"+status.Last.File)...)
	if status.Upload.URL != s3test.URL("a/"+status.Last.File) || status.Last.State != model.BackupDone {
		t.Errorf("%+v", status)
	}

	admin := consoletest.As(t, app, model.Administrator)
	admin.Get("/backups").Want(http.StatusOK, "catflap restore "+status.Upload.URL, "Download the recovery key")
	set = apptest.Do(app, system.SetBackupSchedule{Bucket: new(s3test.URL("b/"))})
	if set.RecoveryKey != "" {
		t.Error("the recovery key was handed out, though a password unlocks the backups")
	}
	wantSent(t, app, true)
	admin.Post("/backups", "bucket", "s3://key:secret@host/").Want(http.StatusUnprocessableEntity, "should look like")
	admin.Post("/backups", "bucket", "")
	wantSent(t, app, false)
	if apptest.Do(app, system.GetBackups{}).Schedule.Bucket != "" {
		t.Error("the console did not clear the bucket")
	}
}

func TestAnUploadThatIsCutOffPrunesNothing(t *testing.T) {
	s3 := s3test.Start(t)
	app := apptest.Start(t)
	// The first part of 16 MiB arrives, and the second does not.
	apptest.Check(t, app.Store.Write(t.Context(), func(tx *db.Tx) error {
		return tx.SetSetting("ballast", strings.Repeat("x", 18<<20))
	}))
	s3.CutAfter.Store(17 << 20)
	apptest.Do(app, system.SetBackupSchedule{Keep: new(1), Bucket: new(s3test.URL(""))})
	old := db.BackupName(daysAgo(3), true)
	plant(t, app, old)
	s3.Put(old, "earlier", nil)

	_, err := app.Archive.RunIfDue(t.Context())
	apptest.WantCode(t, err, model.SaveFailed, "saved, but not sent")
	status := apptest.Do(app, system.GetBackups{})
	wantKeys(t, s3, old)
	wantFolder(t, app, old, status.Last.File)
	for part := range s3.Client.ListIncompleteUploads(t.Context(), s3test.Bucket, status.Last.File, true) {
		t.Errorf("parts were left: %+v", part)
	}
	wantMetrics(t, app, `catflap_backup_failing{location="bucket"} 1`, `catflap_backup_failing{location="folder"} 0`,
		`catflap_backup_last_success_timestamp_seconds{location="bucket"} 0`,
		`catflap_backup_last_success_timestamp_seconds{location="folder"} 1.`)
	admin := consoletest.As(t, app, model.Administrator)
	admin.Get("/overview").Want(http.StatusOK, "did not reach the bucket")
	admin.Post("/preferences", "language", "zh")
	admin.Get("/backups").Want(http.StatusOK, "传输失败")

	s3.CutAfter.Store(0)
	wantSent(t, app, false)
	status.Upload.TriedAt = daysAgo(1)
	apptest.Check(t, app.Store.Write(t.Context(), func(tx *db.Tx) error { return tx.SetBackupUpload(status.Upload) }))
	wantRun(t, app, false)
	wantSent(t, app, true)
	wantKeys(t, s3, status.Last.File)
	wantMetrics(t, app, `catflap_backup_failing{location="bucket"} 0`,
		`catflap_backup_last_success_timestamp_seconds{location="bucket"} 1.`)
	path, err := app.Store.BackupPath(status.Last.File)
	apptest.Check(t, err)
	saved, err := os.ReadFile(path)
	apptest.Check(t, err)
	sent, _ := s3.Get(status.Last.File)
	if sent != string(saved) {
		t.Error("the bucket's copy differs from the saved one")
	}
}

func TestABucketThatStaysDownDoesNotFillTheDisk(t *testing.T) {
	t.Setenv("AWS_ACCESS_KEY_ID", "")
	app := apptest.Start(t)
	apptest.Do(app, system.SetBackupSchedule{Keep: new(1), Bucket: new(s3test.URL(""))})
	for days := range 12 {
		plant(t, app, db.BackupName(daysAgo(2+days), true))
	}
	_, err := app.Archive.RunIfDue(t.Context())
	apptest.WantCode(t, err, model.SaveFailed, "set AWS_ACCESS_KEY_ID")
	files := apptest.Do(app, system.GetBackups{}).Files
	if len(files) != 8 {
		t.Errorf("the folder holds %d backups, want 8", len(files))
	}
}

func TestAKilledUploadIsMadeAgain(t *testing.T) {
	t.Setenv("AWS_ACCESS_KEY_ID", "")
	app := apptest.Start(t)
	run := apptest.Do(app, system.RunBackup{})
	apptest.Do(app, system.SetBackupSchedule{Bucket: new(s3test.URL(""))})
	run.State = model.BackupUploading
	apptest.Check(t, app.Store.Write(t.Context(), func(tx *db.Tx) error { return tx.SetBackupRun(run) }))
	wantSent(t, app, false)

	run.UpdatedAt = daysAgo(1)
	apptest.Check(t, app.Store.Write(t.Context(), func(tx *db.Tx) error { return tx.SetBackupRun(run) }))
	_, err := app.Archive.SendIfDue(t.Context())
	apptest.WantCode(t, err, model.SaveFailed, "not sent")
	last := apptest.Do(app, system.GetBackups{}).Last
	if last.State != model.BackupDone {
		t.Errorf("%+v", last)
	}
}
