package system_test

import (
	"database/sql"
	"path/filepath"
	"strings"
	"testing"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/system"
)

func TestABackupThatFailsItsCheckIsDiscardedAndPrunesNothing(t *testing.T) {
	app := apptest.Start(t)
	if app.DatabaseURL != "" {
		t.Skip("damages the SQLite file")
	}
	apptest.Do(app, system.SetBackupSchedule{Keep: new(1)})
	earlier := []string{db.BackupName(daysAgo(2), true), db.BackupName(daysAgo(3), true)}
	plant(t, app, earlier...)

	// VACUUM INTO copies a row that breaks its table's rule; only the check that follows notices.
	raw, err := sql.Open("sqlite", filepath.Join(app.DataDir, db.FileName))
	apptest.Check(t, err)
	defer raw.Close()
	_, err = raw.Exec(`CREATE TABLE damaged (n INTEGER CHECK (n > 0)); PRAGMA ignore_check_constraints = ON; ` +
		`INSERT INTO damaged VALUES (0)`)
	apptest.Check(t, err)

	_, err = app.Archive.RunIfDue(t.Context())
	apptest.WantCode(t, err, model.SaveFailed, "is damaged")
	wantFolder(t, app, earlier...)
	status := wantRun(t, app, false)
	if status.Last.State != model.BackupFailed || !strings.Contains(status.Last.Error, "damaged") ||
		status.NextAt <= model.Now() {
		t.Errorf("%+v", status)
	}
}
