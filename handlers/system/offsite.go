package system

import (
	"context"
	"errors"
	"os"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/bucket"
)

// unsentAllowance is how many more backups the folder keeps while they cannot be sent. With no bound,
// a bucket that stayed down would fill the database's disk.
const unsentAllowance = 7

// newest is zero if there is no backup. It ignores dates in the future, which a wrong clock left.
func (s *BackupStatus) newest() model.BackupFile {
	for _, file := range s.Files {
		if file.At <= model.Now() {
			return file
		}
	}
	return model.BackupFile{}
}

// uploadDue reports whether the newest backup has yet to reach the bucket, and it is time to try.
func (s *BackupStatus) uploadDue() bool {
	if !s.Schedule.Sends() || s.newest().Name == "" || s.Last.Running() {
		return false
	}
	now := model.Now()
	upload := s.Upload
	if upload.Failed() && upload.TriedAt <= now && now < upload.TriedAt.Add(retryAfter) {
		return false
	}
	return upload.Failed() || upload.BackupAt < s.newest().At
}

// SendIfDue sends the newest backup to a bucket that was down or not yet chosen when it was saved.
func (a *Archive) SendIfDue(ctx context.Context) (ran bool, err error) {
	status, err := db.Get(ctx, a.store, a.status)
	if err != nil || !status.uploadDue() {
		return false, err
	}
	var run model.BackupRun
	err = a.store.Write(ctx, func(tx *db.Tx) (err error) {
		status, err = a.status(tx)
		if err != nil || !status.uploadDue() {
			return err
		}
		now := model.Now()
		run = model.BackupRun{File: status.newest().Name, State: model.BackupUploading, StartedAt: now, UpdatedAt: now}
		return tx.SetBackupRun(run)
	})
	if err != nil || !run.Running() {
		return false, err
	}
	err = a.send(ctx, &run, status.Schedule)
	// The latest attempt at saving a backup is put back: if it failed, it must still be seen to have.
	return true, errors.Join(err, a.replaceRun(context.WithoutCancel(ctx), run.File, status.Last))
}

// send uploads the claimed backup, if there is a bucket, and records the outcome.
func (a *Archive) send(ctx context.Context, run *model.BackupRun, schedule model.BackupSchedule) error {
	if !schedule.Sends() {
		return nil
	}
	file, _ := db.ParseBackupName(run.File)
	var unpruned error
	failure := a.step(ctx, run, model.BackupUploading, func(ctx context.Context, _ string) (err error) {
		unpruned, err = a.upload(ctx, file, schedule)
		return err
	})
	if errors.Is(failure, errRunning) {
		return failure
	}
	if failure != nil && ctx.Err() != nil {
		failure = errInterrupted
	}
	err := a.store.Write(context.WithoutCancel(ctx), func(tx *db.Tx) error {
		return recordUpload(tx, schedule.Bucket, file, failure, unpruned)
	})
	if failure != nil {
		failure = model.Errorf(model.SaveFailed, "system.upload_failed",
			"the backup was saved, but not sent to the bucket: %v", failure)
	}
	return errors.Join(failure, err)
}

// upload sends the backup alone, never its recovery key, and only then prunes the bucket.
func (a *Archive) upload(
	ctx context.Context, file model.BackupFile, schedule model.BackupSchedule,
) (unpruned, err error) {
	folder, err := bucket.Parse(schedule.Bucket)
	if err != nil {
		return nil, err
	}
	client, err := bucket.Connect()
	if err != nil {
		return nil, err
	}
	defer client.Close()
	path, err := a.store.BackupPath(file.Name)
	if err != nil {
		return nil, err
	}
	content, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	if err := client.Upload(ctx, folder.Join(file.Name), content); err != nil {
		return nil, err
	}
	if _, err := os.Stat(path + db.KeyFileSuffix); err == nil {
		a.log.Warn("the credentials in the backup that was sent need its recovery key; keep a copy off this machine",
			"file", path+db.KeyFileSuffix)
	}
	if !file.Scheduled {
		return nil, nil
	}
	return pruneBucket(ctx, client, folder, file.Name, schedule.KeptInBucket()), nil
}

func pruneBucket(ctx context.Context, client *bucket.Client, folder bucket.Address, sent string, keep int) error {
	files, err := client.Backups(ctx, folder)
	if err != nil {
		return err
	}
	for _, file := range surplus(files, sent, keep) {
		if err := client.Remove(ctx, folder.Join(file.Name)); err != nil {
			return err
		}
	}
	return nil
}

func recordUpload(tx *db.Tx, sentTo string, file model.BackupFile, failure, unpruned error) error {
	schedule, err := tx.BackupSchedule()
	if err != nil || schedule.Bucket != sentTo {
		return err // The outcome says nothing of a bucket that was chosen meanwhile.
	}
	upload, err := tx.BackupUpload()
	if err != nil {
		return err
	}
	upload.TriedAt = model.Now()
	upload.SetProblems(failure, unpruned)
	if failure == nil {
		upload.URL = sentTo + file.Name
		upload.BackupAt = file.At
	}
	return tx.SetBackupUpload(upload)
}

// bucketFolder spells a bucket as it is stored, with a slash at its end.
func bucketFolder(text string) (string, error) {
	if text == "" {
		return "", nil
	}
	address, err := bucket.Parse(text)
	if err != nil {
		return "", model.Invalid("bucket", "system.bucket", "%v", err)
	}
	return address.Folder().String(), nil
}
