package system

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

const (
	scheduleTick = time.Minute
	// A running backup renews its claim each heartbeat. One silent for claimTimeout has lost its process.
	heartbeat    = time.Second
	claimTimeout = 2 * time.Minute
	// retryAfter spares a full disk an attempt every minute.
	retryAfter = 30 * time.Minute
)

var (
	errInterrupted = model.Problemf("system.backup_interrupted", "it was interrupted before it finished")
	errRunning     = model.Errorf(model.Conflict, "system.backup_running", "a backup is already running")
)

// Archive saves backups in the backup folder, when asked and on a schedule.
type Archive struct {
	store *db.Store
	log   *slog.Logger
	// life ends with Close, which waits for jobs.
	life context.Context
	stop context.CancelFunc
	jobs sync.WaitGroup
}

// NewArchive makes an Archive that acts only when asked, until FollowSchedule.
func NewArchive(store *db.Store, log *slog.Logger) *Archive {
	a := &Archive{store: store, log: log}
	a.life, a.stop = context.WithCancel(context.Background())
	return a
}

// Close interrupts a running backup.
func (a *Archive) Close() {
	a.stop()
	a.jobs.Wait()
}

// FollowSchedule saves backups as they fall due, until Close.
func (a *Archive) FollowSchedule() {
	a.jobs.Go(func() {
		for {
			select {
			case <-a.life.Done():
				return
			case <-time.After(scheduleTick):
				if _, err := a.RunIfDue(a.life); err != nil && a.life.Err() == nil {
					a.log.Error("the scheduled backup failed", "error", err)
				}
				if _, err := a.SendIfDue(a.life); err != nil && a.life.Err() == nil {
					a.log.Error("sending a backup failed", "error", err)
				}
			}
		}
	})
}

// RunIfDue saves a scheduled backup and prunes older ones, unless it is too soon or another process has begun.
func (a *Archive) RunIfDue(ctx context.Context) (ran bool, err error) {
	// Looking first keeps an idle Catflap from writing every minute.
	status, err := db.Get(ctx, a.store, a.status)
	if err != nil || !status.due() {
		return false, err
	}
	var run model.BackupRun
	err = a.store.Write(ctx, func(tx *db.Tx) (err error) {
		status, err = a.status(tx)
		if err == nil && status.due() {
			run, err = claim(tx, true)
		}
		return err
	})
	if err != nil || !run.Running() {
		return false, err
	}
	_, err = a.runClaimed(ctx, run, status.Schedule)
	return true, err
}

func (a *Archive) status(tx *db.Tx) (status BackupStatus, err error) {
	status.Schedule, err = tx.BackupSchedule()
	if err != nil {
		return status, err
	}
	status.Last, err = latestRun(tx)
	if err != nil {
		return status, err
	}
	status.Upload, err = tx.BackupUpload()
	if err != nil {
		return status, err
	}
	status.Folder, _ = filepath.Abs(a.store.BackupFolder()) // Only for showing.
	// An unreadable folder is reported in the status, so that the last backup's state is still shown.
	status.Files, err = a.store.BackupFiles()
	if err != nil {
		status.FolderReason = model.PhraseOf(err)
		status.FolderError = status.FolderReason.Text
	}
	if status.Schedule.Enabled {
		status.NextAt = status.next(model.Now())
	}
	return status, nil
}

func (s *BackupStatus) due() bool {
	return s.Schedule.Enabled && !s.Last.Running() && s.NextAt <= model.Now()
}

// next ignores times in the future: a clock that was once wrong must not hold backups off.
func (s *BackupStatus) next(now model.Time) model.Time {
	next := now
	if s.Last.State == model.BackupFailed && s.Last.UpdatedAt <= now {
		next = max(next, s.Last.UpdatedAt.Add(retryAfter))
	}
	for _, file := range s.Files {
		if file.Scheduled && file.At <= now {
			return max(next, file.At.Truncate(scheduleTick).Add(time.Duration(s.Schedule.EveryHours)*time.Hour))
		}
	}
	return next
}

// latestRun reports a run whose claim has lapsed as failed, unless its backup was saved by then.
func latestRun(tx *db.Tx) (model.BackupRun, error) {
	run, err := tx.BackupRun()
	lapsed := run.Running() && time.Since(run.UpdatedAt.Std()).Abs() > claimTimeout
	if lapsed && run.State == model.BackupUploading {
		run.State = model.BackupDone
	} else if lapsed {
		run.Fail(errInterrupted)
	}
	return run, err
}

func claim(tx *db.Tx, scheduled bool) (model.BackupRun, error) {
	last, err := latestRun(tx)
	if err != nil {
		return last, err
	}
	if last.Running() {
		return last, errRunning
	}
	now := model.Now()
	size, err := tx.UsedBytes()
	if err != nil {
		return model.BackupRun{}, err
	}
	run := model.BackupRun{
		File: db.BackupName(now, scheduled), State: model.BackupCopying, StartedAt: now, UpdatedAt: now,
		ExpectedBytes: size,
	}
	return run, tx.SetBackupRun(run)
}

// renew stores a run's progress, and fails if the claim has passed to another.
func (a *Archive) renew(ctx context.Context, run *model.BackupRun) error {
	run.UpdatedAt = model.Now()
	run.Bytes = max(run.Bytes, a.store.CopiedBytes(run.File))
	return a.replaceRun(ctx, run.File, *run)
}

// replaceRun stores a run, if the claim is still the named one.
func (a *Archive) replaceRun(ctx context.Context, claimed string, run model.BackupRun) error {
	return a.store.Write(ctx, func(tx *db.Tx) error {
		holder, err := tx.BackupRun()
		if err != nil {
			return err
		}
		if holder.File != claimed {
			return errRunning
		}
		return tx.SetBackupRun(run)
	})
}

// runClaimed makes the backup that was claimed, sends it to any bucket, and prunes after a scheduled one.
func (a *Archive) runClaimed(
	ctx context.Context, run model.BackupRun, schedule model.BackupSchedule,
) (model.BackupRun, error) {
	a.store.DiscardPartialBackups()
	err := a.step(ctx, &run, model.BackupCopying, a.store.CopyBackup)
	if err == nil {
		err = a.step(ctx, &run, model.BackupVerifying, a.store.VerifyBackup)
	}
	if errors.Is(err, errRunning) {
		return run, err
	}
	if err != nil {
		if ctx.Err() != nil {
			err = errInterrupted
		}
		a.store.DiscardPartialBackups()
		run.Fail(err)
		err = model.Errorf(model.SaveFailed, "system.backup_failed", "the backup failed: %v", err)
		return run, errors.Join(err, a.renew(context.WithoutCancel(ctx), &run))
	}

	keep := schedule.Keep
	err = a.send(ctx, &run, schedule)
	if errors.Is(err, errRunning) {
		return run, err
	}
	if err != nil {
		keep += unsentAllowance
	}
	file, _ := db.ParseBackupName(run.File)
	if file.Scheduled {
		a.prune(run.File, keep)
	}
	run.State = model.BackupDone
	return run, errors.Join(err, a.renew(context.WithoutCancel(ctx), &run))
}

// step renews the claim for as long as its work takes.
func (a *Archive) step(
	ctx context.Context, run *model.BackupRun, state model.BackupState, work func(context.Context, string) error,
) error {
	run.State = state
	if err := a.renew(ctx, run); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	name := run.File
	done := make(chan error, 1)
	go func() { done <- work(ctx, name) }()
	for {
		select {
		case err := <-done:
			return err
		case <-time.After(heartbeat):
			// A busy database is no reason to stop; the claim outlasts many missed beats.
			if err := a.renew(ctx, run); errors.Is(err, errRunning) {
				cancel()
				<-done
				return err
			}
		}
	}
}

// surplus leaves out the backup just verified, whatever the dates of the others, and the newest of those.
func surplus(files []model.BackupFile, verified string, keep int) []model.BackupFile {
	others := slices.DeleteFunc(files, func(file model.BackupFile) bool {
		return !file.Scheduled || file.Name == verified
	})
	return others[min(keep-1, len(others)):]
}

func (a *Archive) prune(verified string, keep int) {
	files, err := a.store.BackupFiles()
	for _, file := range surplus(files, verified, keep) {
		err = errors.Join(err, a.store.RemoveBackup(file.Name))
	}
	if err != nil {
		a.log.Warn("older backups were not all removed", "error", err)
	}
}

// Operations returns the operations on backups.
func (a *Archive) Operations() []op.Tool {
	return []op.Tool{
		op.Define(a.store, a, GetBackups{}),
		op.Define(a.store, a, SetBackupSchedule{}),
		op.Define(a.store, a, RunBackup{}),
		op.Define(a.store, a, DeleteBackup{}),
		op.Define(a.store, a, DownloadBackup{}),
	}
}
