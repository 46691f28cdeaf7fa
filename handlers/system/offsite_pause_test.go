package system_test

import (
	"net/http"
	"testing"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/apptest/s3test"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/system"
)

func TestAPausedBucketIsNeitherFilledNorPruned(t *testing.T) {
	s3 := s3test.Start(t)
	app := apptest.Start(t)
	apptest.Do(app, system.SetBackupSchedule{Keep: new(1), Bucket: new(s3test.URL("")), BucketPaused: new(true)})
	old := db.BackupName(daysAgo(3), true)
	s3.Put(old, "the original's", nil)
	status := wantRun(t, app, true)
	wantSent(t, app, false)
	wantKeys(t, s3, old)
	wantMetrics(t, app, `catflap_backup_last_success_timestamp_seconds{location="bucket"} 0`)

	admin := consoletest.As(t, app, model.Administrator)
	admin.Get("/overview").Want(http.StatusOK, "not being sent to the bucket")
	admin.Get("/backups").Want(http.StatusOK, "A restore pauses sending", `name="bucketPaused" value="true" checked`)
	admin.Post("/backups", "bucketPaused", "false")
	wantSent(t, app, true)
	wantKeys(t, s3, status.Last.File)
}
