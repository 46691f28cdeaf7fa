package console

import (
	"io"
	"slices"
	"strconv"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/system"
	"github.com/catflap/catflap/web"
)

func showBackups(v *visit) error {
	status, err := do(v, system.GetBackups{})
	if err != nil {
		return err
	}
	was := status.Schedule
	f := web.FormOf(system.SetBackupSchedule{
		Enabled: &was.Enabled, EveryHours: &was.EveryHours, Keep: &was.Keep,
		Bucket: &was.Bucket, BucketKeep: &was.BucketKeep, BucketPaused: &was.BucketPaused, Was: &was,
	})
	_, ok := submit(v, f, system.SetBackupSchedule{})
	if ok {
		return v.done("/backups", "backups.schedule_saved")
	}
	files, paging := pageOf(v, status.Files)
	return v.render(web.BackupsPage(f, status, files, paging))
}

func runBackup(v *visit) error {
	// A backup that is already running is no error: the page shows its progress.
	if _, err := do(v, system.RunBackup{Background: true}); err != nil && model.CodeOf(err) != model.Conflict {
		return err
	}
	return v.redirect("/backups")
}

func downloadBackup(v *visit) error {
	_, err := do(
		v,
		system.DownloadBackup{Name: v.param("name"), Send: func(name string, size int64, content io.Reader) {
			v.w.Header().Set("Content-Length", strconv.FormatInt(size, 10))
			_, _ = io.Copy(
				v.attachment(name, "application/octet-stream"),
				content,
			) // The browser sees too short a body.
		}},
	)
	return err
}

func deleteBackup(v *visit) error {
	status, err := do(v, system.GetBackups{})
	name := v.param("name")
	if err != nil {
		return err
	} else if !slices.ContainsFunc(status.Files, func(file model.BackupFile) bool { return file.Name == name }) {
		return model.Missing("backup", name)
	}
	f := web.FormOf(nil)
	deleted, ok := submit(v, f, system.DeleteBackup{Name: name})
	if ok {
		return v.done("/backups", "common.deleted", "Name", deleted.Name)
	}
	return v.render(web.DeleteBackupPage(f, name, len(status.Files)-1))
}
