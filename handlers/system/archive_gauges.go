package system

import (
	"context"
	"time"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/metrics"
)

var (
	lastBackup = metrics.NewGauge("catflap_backup_last_success_timestamp_seconds",
		"When the newest good backup was taken; 0 if there is none.", "location")
	backupFailing  = metrics.NewGauge("catflap_backup_failing", "1 if the latest attempt failed.", "location")
	backupInterval = metrics.NewGauge("catflap_backup_interval_seconds",
		"The time from one scheduled backup to the next; 0 while the schedule is off.")
)

// Gauges reports on the backup folder, and on the bucket if there is one.
func (a *Archive) Gauges(ctx context.Context, scrape metrics.Scrape) error {
	status, err := db.Get(ctx, a.store, a.status)
	if err != nil {
		return err
	}
	var interval time.Duration
	if status.Schedule.Enabled {
		interval = time.Duration(status.Schedule.EveryHours) * time.Hour
	}
	scrape.Set(backupInterval, interval.Seconds())
	scrape.Set(lastBackup, float64(status.newest().At.Std().Unix()), "folder")
	scrape.Flag(backupFailing, status.Last.State == model.BackupFailed, "folder")
	if status.Schedule.Bucket != "" {
		scrape.Set(lastBackup, float64(status.Upload.BackupAt.Std().Unix()), "bucket")
		scrape.Flag(backupFailing, status.Upload.Failed(), "bucket")
	}
	return nil
}
