package system_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/system"
)

func daysAgo(days int) model.Time { return model.Now().Add(-time.Duration(days) * 24 * time.Hour) }

func plant(t *testing.T, app *apptest.App, names ...string) {
	t.Helper()
	apptest.Check(t, os.MkdirAll(app.Store.BackupFolder(), 0o700))
	for _, name := range names {
		apptest.Check(t, os.WriteFile(filepath.Join(app.Store.BackupFolder(), name), []byte("earlier"), 0o600))
	}
}

func wantFolder(t *testing.T, app *apptest.App, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(app.Store.BackupFolder())
	apptest.Check(t, err)
	var got []string
	for _, entry := range entries {
		backup, isKey := strings.CutSuffix(entry.Name(), db.KeyFileSuffix)
		if !isKey || !slices.Contains(want, backup) {
			got = append(got, entry.Name())
		}
	}
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func wantRun(t *testing.T, app *apptest.App, want bool) system.BackupStatus {
	t.Helper()
	ran, err := app.Archive.RunIfDue(t.Context())
	if ran != want || err != nil {
		t.Fatalf("ran: %v, %v; want %v", ran, err, want)
	}
	return apptest.Do(app, system.GetBackups{})
}

func TestTheScheduleIsDailyAndItsBackupRestores(t *testing.T) {
	app := apptest.Start(t)
	apptest.Do(app, registry.SaveNamespace{Name: "kept"})
	status := wantRun(t, app, true)
	wait := time.Until(status.NextAt.Std())
	if status.Last.State != model.BackupDone || wait < 23*time.Hour || wait > 24*time.Hour {
		t.Errorf("%+v", status)
	}
	wantRun(t, app, false)
	wantFolder(t, app, status.Last.File)

	at := apptest.Location(t)
	_, err := db.Restore(t.Context(), at, filepath.Join(status.Folder, status.Last.File), db.Unlock{})
	apptest.Check(t, err)
	restored := apptest.StartWith(t, apptest.Options{DataDir: at.Dir})
	names := apptest.Do(restored, registry.ListNamespaces{}).Namespaces
	if len(names) != 2 {
		t.Errorf("restored %+v", names)
	}
	last := apptest.Do(restored, system.GetBackups{}).Last
	if last.State != "" {
		t.Errorf("the restored database remembers %+v", last)
	}

	apptest.Do(restored, system.SetBackupSchedule{Enabled: new(false)})
	if status := wantRun(t, restored, false); status.NextAt != 0 ||
		status.Schedule != (model.BackupSchedule{EveryHours: 24, Keep: 7}) {
		t.Errorf("%+v", status)
	}
}

func TestOnlyOlderScheduledBackupsArePruned(t *testing.T) {
	app := apptest.Start(t)
	apptest.Do(app, system.SetBackupSchedule{Keep: new(2)})
	recent := db.BackupName(daysAgo(2), true)
	old := db.BackupName(daysAgo(3), true)
	manual := db.BackupName(daysAgo(9), false)
	plant(t, app, recent, old, manual, "notes.db", ".partial-left-by-a-crash")
	byHand := apptest.Do(app, system.RunBackup{})
	wantFolder(t, app, byHand.File, recent, old, manual, "notes.db")
	wantFolder(t, app, wantRun(t, app, true).Last.File, byHand.File, recent, manual, "notes.db")
}

func TestADateInTheFutureNeitherDelaysNorDisplacesABackup(t *testing.T) {
	app := apptest.Start(t)
	apptest.Do(app, system.SetBackupSchedule{Keep: new(1)})
	plant(t, app, db.BackupName(daysAgo(-400), true))
	wantFolder(t, app, wantRun(t, app, true).Last.File)
}

func TestOneOfSeveralProcessesRunsTheSchedule(t *testing.T) {
	dir := t.TempDir()
	apps := []*apptest.App{
		apptest.StartWith(t, apptest.Options{DataDir: dir}), apptest.StartWith(t, apptest.Options{DataDir: dir}),
	}
	var runs atomic.Int32
	var all sync.WaitGroup
	for i := range 8 {
		all.Go(func() {
			ran, err := apps[i%2].Archive.RunIfDue(t.Context())
			if err != nil {
				t.Error(err)
			} else if ran {
				runs.Add(1)
			}
		})
	}
	all.Wait()
	files := apptest.Do(apps[1], system.GetBackups{}).Files
	if runs.Load() != 1 || len(files) != 1 {
		t.Errorf("%d runs left %+v", runs.Load(), files)
	}
}

func TestAClaimHoldsUntilItsProcessFallsSilent(t *testing.T) {
	app := apptest.Start(t)
	claimAt := func(at model.Time) {
		apptest.Check(t, app.Store.Write(t.Context(), func(tx *db.Tx) error {
			return tx.SetBackupRun(model.BackupRun{File: "another", State: model.BackupCopying, UpdatedAt: at})
		}))
	}
	claimAt(model.Now())
	wantRun(t, app, false)
	_, err := apptest.Try(app, system.RunBackup{})
	apptest.WantCode(t, err, model.Conflict, "already running")

	claimAt(daysAgo(1))
	last := apptest.Do(app, system.GetBackups{}).Last
	if last.State != model.BackupFailed || !strings.Contains(last.Error, "interrupted") {
		t.Errorf("%+v", last)
	}
	wantRun(t, app, true)
}

func TestBackupOperationsRefuseKeysAndOtherFiles(t *testing.T) {
	app := apptest.Start(t)
	plant(t, app, "notes.db")
	for _, name := range []string{"notes.db", "../catflap.db"} {
		_, err := apptest.Try(app, system.DeleteBackup{Name: name})
		apptest.WantCode(t, err, model.NotFound, "backup")
	}
	_, err := apptest.Try(app, system.SetBackupSchedule{Keep: new(0)})
	apptest.WantCode(t, err, model.InvalidInput, "keep")
	_, err = apptest.Try(app, system.DownloadBackup{})
	apptest.WantCode(t, err, model.InvalidInput, "catflap backup FILE")
	for _, operation := range app.Archive.Operations() {
		_, err := app.Ops.Call(t.Context(), keyWith(model.Admin), operation.Info().Name, nil)
		apptest.WantCode(t, err, model.PermissionDenied, "host")
	}
	_, err = op.Do(t.Context(), app.Ops, app.Admin, system.DeleteBackup{Name: apptest.Do(app, system.RunBackup{}).File})
	apptest.Check(t, err)
	wantFolder(t, app, "notes.db")
}
