package system

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// GetBackups reads the schedule, the latest attempt and the saved backups.
type GetBackups struct{}

// BackupStatus is all there is to know about saved backups.
type BackupStatus struct {
	Schedule model.BackupSchedule `json:"schedule"`
	// NextAt is zero while the schedule is off.
	NextAt model.Time         `json:"nextAt,omitzero"`
	Last   model.BackupRun    `json:"last,omitzero"`
	Upload model.BackupUpload `json:"upload,omitzero"`
	Folder string             `json:"folder"`
	// FolderError is the English of FolderReason, which is why the folder cannot be read.
	FolderError  string             `json:"folderError,omitzero"`
	FolderReason model.Phrase       `json:"-"`
	Files        []model.BackupFile `json:"files"`
}

// Spec implements op.Input.
func (GetBackups) Spec() op.Spec {
	return op.Spec{
		Name: "registry_get_backups", Scope: model.Host, Effect: op.Reads,
		Description: "Read the backup schedule, the state of the latest backup and of its upload to a bucket, and " +
			"the saved ones, newest first.",
	}
}

// Run implements op.Input.
func (GetBackups) Run(ctx context.Context, a *Archive, _ *op.Request) (BackupStatus, error) {
	return db.Get(ctx, a.store, a.status)
}

// SetBackupSchedule changes the schedule.
type SetBackupSchedule struct {
	Enabled      *bool                 `json:"enabled,omitzero" doc:"Whether to save backups on a schedule."`
	EveryHours   *int                  `json:"everyHours,omitzero" jsonschema:"minimum=1,maximum=720" doc:"Hours from one to the next."`
	Keep         *int                  `json:"keep,omitzero" jsonschema:"minimum=1,maximum=365" doc:"How many scheduled backups to keep."`
	Bucket       *string               `json:"bucket,omitzero" doc:"Also send each backup to s3://BUCKET/FOLDER/, with the server's AWS_* variables; empty for none."`
	BucketKeep   *int                  `json:"bucketKeep,omitzero" jsonschema:"minimum=0,maximum=3650" doc:"How many scheduled backups to keep in the bucket; 0 for the same as keep."`
	BucketPaused *bool                 `json:"bucketPaused,omitzero" doc:"Whether sending and pruning are paused, as after a restore. Another bucket ends the pause."`
	Was          *model.BackupSchedule `json:"was,omitzero" doc:"The schedule as you read it; nothing changes if it is no longer that."`
}

// ScheduleSet is the schedule after a change.
type ScheduleSet struct {
	model.BackupSchedule
	// RecoveryKey comes with a bucket whose backups nothing else unlocks, since the key files stay on this machine.
	RecoveryKey string `json:"recoveryKey,omitzero"`
}

// Spec implements op.Input.
func (SetBackupSchedule) Spec() op.Spec {
	return op.Spec{
		Name: "registry_set_backup_schedule", Scope: model.Host, Effect: op.Updates,
		Description: "Change the backup schedule, and return it. What is left out stays as it is. Nothing is " +
			"pruned until the next scheduled backup is verified. Keep any recoveryKey in the result away from " +
			"this machine and the bucket: restoring credentials takes it.",
	}
}

// Run implements op.Input.
func (in SetBackupSchedule) Run(ctx context.Context, a *Archive, r *op.Request) (set ScheduleSet, err error) {
	err = r.Write(ctx, func(tx *db.Tx) (string, error) {
		before, err := tx.BackupSchedule()
		if err != nil {
			return op.Unchanged, err
		}
		if err := checkUnchanged(in.Was, before); err != nil {
			return op.Unchanged, err
		}
		set.BackupSchedule, err = in.applyTo(before)
		if err == nil && set.Bucket != "" {
			set.RecoveryKey, err = a.store.NeededRecoveryKey(tx)
		}
		if err != nil || set.BackupSchedule == before {
			return op.Unchanged, err
		}
		if set.Bucket != before.Bucket {
			err = tx.SetBackupUpload(model.BackupUpload{})
		}
		return "backups", errors.Join(err, tx.SetBackupSchedule(set.BackupSchedule))
	})
	return set, err
}

func (in SetBackupSchedule) applyTo(before model.BackupSchedule) (schedule model.BackupSchedule, err error) {
	schedule = before
	op.Assign(&schedule.Enabled, in.Enabled)
	op.Assign(&schedule.EveryHours, in.EveryHours)
	op.Assign(&schedule.Keep, in.Keep)
	op.Assign(&schedule.Bucket, in.Bucket)
	op.Assign(&schedule.BucketKeep, in.BucketKeep)
	schedule.Bucket, err = bucketFolder(schedule.Bucket)
	if schedule.Bucket != before.Bucket {
		schedule.BucketPaused = false
	}
	if schedule.Bucket != "" {
		op.Assign(&schedule.BucketPaused, in.BucketPaused)
	}
	return schedule, err
}

// RunBackup saves a backup now.
type RunBackup struct {
	// Background returns once it has begun, for a process that will go on running.
	Background bool `json:"-"`
}

// Spec implements op.Input.
func (RunBackup) Spec() op.Spec {
	return op.Spec{
		Name: "registry_run_backup", Scope: model.Host, Effect: op.Adds,
		Description: "Save and verify a backup in the backup folder now, and send it to any bucket. It is kept " +
			"until it is deleted.",
	}
}

// Run implements op.Input.
func (in RunBackup) Run(ctx context.Context, a *Archive, r *op.Request) (run model.BackupRun, err error) {
	var schedule model.BackupSchedule
	err = r.Write(ctx, func(tx *db.Tx) (_ string, err error) {
		schedule, err = tx.BackupSchedule()
		if err != nil {
			return op.Unchanged, err
		}
		run, err = claim(tx, false)
		return run.File, err
	})
	if err != nil {
		return run, err
	}
	if !in.Background {
		return a.runClaimed(ctx, run, schedule)
	}
	a.jobs.Go(func() {
		if _, err := a.runClaimed(a.life, run, schedule); err != nil {
			a.log.Error("a backup failed", "error", err)
		}
	})
	return run, nil
}

// DeleteBackup removes a saved backup.
type DeleteBackup struct {
	Name string `json:"name" jsonschema:"required" doc:"Name of the file, from registry_get_backups."`
}

// Spec implements op.Input.
func (DeleteBackup) Spec() op.Spec {
	return op.Spec{
		Name: "registry_delete_backup", Scope: model.Host, Effect: op.Deletes, Description: "Delete a saved backup.",
	}
}

// Run implements op.Input.
func (in DeleteBackup) Run(ctx context.Context, a *Archive, r *op.Request) (DeleteBackup, error) {
	if _, err := a.store.BackupPath(in.Name); err != nil {
		return in, err
	}
	// This is how a full disk is freed, so it comes before the write.
	if err := a.store.RemoveBackup(in.Name); err != nil {
		return in, model.Errorf(model.SaveFailed, "system.nothing_deleted", "nothing was deleted: %v", err)
	}
	a.audit(ctx, r, in.Name)
	return in, nil
}

// audit does not fail the operation: backups must work when the database cannot be written.
func (a *Archive) audit(ctx context.Context, r *op.Request, subject string) {
	if err := r.Write(context.WithoutCancel(ctx), func(*db.Tx) (string, error) { return subject, nil }); err != nil {
		a.log.Warn("the use of a backup is missing from the audit trail", "backup", subject, "error", err)
	}
}

// DownloadBackup hands a backup to a caller that can stream a file.
type DownloadBackup struct {
	Name string `json:"name,omitzero" doc:"Name of a saved backup, or its keyFile. Without it, a new snapshot is taken."`
	// Send is given the file, which is closed when it returns.
	Send func(name string, size int64, content io.Reader) `json:"-"`
}

// Spec implements op.Input.
func (DownloadBackup) Spec() op.Spec {
	return op.Spec{
		Name: "registry_download_backup", Scope: model.Host, Effect: op.Reads,
		Description: "Download a backup in the console. On the command line, use catflap backup FILE.",
	}
}

// Run implements op.Input.
func (in DownloadBackup) Run(ctx context.Context, a *Archive, r *op.Request) (none struct{}, err error) {
	if in.Send == nil {
		return none, model.Errorf(model.InvalidInput, "system.download_in_console",
			"only the console can download a file; use catflap backup FILE")
	}
	if in.Name == "" {
		snapshot, err := a.store.Snapshot(ctx)
		if err != nil {
			return none, err
		}
		defer snapshot.Close()
		name := model.Now().Std().Format("catflap-20060102-150405.db")
		a.audit(ctx, r, name)
		in.Send(name, snapshot.Size, snapshot.File)
		return none, nil
	}
	backup := strings.TrimSuffix(in.Name, db.KeyFileSuffix)
	path, err := a.store.BackupPath(backup)
	if err != nil {
		return none, err
	}
	file, err := os.Open(path + strings.TrimPrefix(in.Name, backup))
	if errors.Is(err, fs.ErrNotExist) {
		return none, model.Missing("backup", in.Name)
	}
	if err != nil {
		return none, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err == nil {
		a.audit(ctx, r, in.Name)
		in.Send(in.Name, info.Size(), file)
	}
	return none, err
}
