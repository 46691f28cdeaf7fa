package model

import "cmp"

// BackupSchedule says how often a backup is saved, and how many of those are kept.
type BackupSchedule struct {
	Enabled    bool `json:"enabled"`
	EveryHours int  `json:"everyHours"`
	Keep       int  `json:"keep"`
	// Bucket is the s3:// folder that each backup is also sent to, or "".
	Bucket     string `json:"bucket,omitzero"`
	BucketKeep int    `json:"bucketKeep,omitzero"`
	// BucketPaused is set in a restored copy, which would otherwise prune the backups of the original.
	BucketPaused bool `json:"bucketPaused,omitzero"`
}

// Sends reports whether backups go to a bucket.
func (s BackupSchedule) Sends() bool { return s.Bucket != "" && !s.BucketPaused }

// KeptInBucket is how many scheduled backups the bucket keeps.
func (s BackupSchedule) KeptInBucket() int { return cmp.Or(s.BucketKeep, s.Keep) }

// BackupFile is a verified backup in the backup folder.
type BackupFile struct {
	Name string `json:"name"`
	At   Time   `json:"at"`
	Size int64  `json:"size"`
	// Scheduled backups are the only ones that are pruned.
	Scheduled bool `json:"scheduled"`
	// KeyFile holds the recovery key, for a backup that no password or token unlocks.
	KeyFile string `json:"keyFile,omitzero"`
}

// BackupState is how far a backup has come.
type BackupState string

const (
	BackupCopying   BackupState = "copying"
	BackupVerifying BackupState = "verifying"
	BackupUploading BackupState = "uploading"
	BackupDone      BackupState = "done"
	BackupFailed    BackupState = "failed"
)

// BackupRun is the latest attempt at a backup. While it runs, it is also the claim that keeps
// other processes from starting one.
type BackupRun struct {
	// File is the name that the backup has once it is verified. It also tells one claim from another.
	File      string      `json:"file"`
	State     BackupState `json:"state"`
	StartedAt Time        `json:"startedAt"`
	// UpdatedAt is the last sign of life, or the end.
	UpdatedAt Time `json:"updatedAt"`
	// Bytes have been copied, of about ExpectedBytes.
	Bytes         int64 `json:"bytes"`
	ExpectedBytes int64 `json:"expectedBytes"`
	// Error is the English of Reason, which is why the backup failed.
	Error  string `json:"error,omitzero"`
	Reason Phrase `json:"-"`
}

// Fail ends the run with an error.
func (r *BackupRun) Fail(err error) {
	r.State = BackupFailed
	r.Reason = PhraseOf(err)
	r.Error = r.Reason.Text
}

// Running reports whether the backup has yet to end.
func (r BackupRun) Running() bool {
	return r.State == BackupCopying || r.State == BackupVerifying || r.State == BackupUploading
}
