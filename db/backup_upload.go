package db

import "github.com/catflap/catflap/db/model"

const backupUploadSetting = "backup_upload"

// storedBackupUpload adds the phrases, which operations leave out of their results.
type storedBackupUpload struct {
	model.BackupUpload
	Phrase      model.Phrase `json:"reason,omitzero"`
	PrunePhrase model.Phrase `json:"pruneReason,omitzero"`
}

// BackupUpload is zero before the first attempt.
func (tx *Tx) BackupUpload() (model.BackupUpload, error) {
	saved, err := jsonSetting(tx, backupUploadSetting, storedBackupUpload{})
	saved.Reason = saved.Phrase
	saved.PruneReason = saved.PrunePhrase
	return saved.BackupUpload, err
}

// SetBackupUpload replaces the outcome.
func (tx *Tx) SetBackupUpload(upload model.BackupUpload) error {
	return tx.setJSONSetting(backupUploadSetting, storedBackupUpload{upload, upload.Reason, upload.PruneReason})
}

// NeededRecoveryKey is the recovery key if nothing else would unlock a backup taken now, and otherwise "".
func (s *Store) NeededRecoveryKey(tx *Tx) (string, error) {
	unlockers, err := tx.unlockers(s.vault)
	if err != nil || !s.NeedsRecoveryKey(Copied{Unlockers: unlockers}) {
		return "", err
	}
	return s.vault.RecoveryKey(), nil
}

// pauseBucket keeps a copy of the database away from the original's bucket, and returns that bucket, or "".
func (tx *Tx) pauseBucket() (string, error) {
	schedule, err := tx.BackupSchedule()
	if err != nil || schedule.Bucket == "" {
		return "", err
	}
	schedule.BucketPaused = true
	return schedule.Bucket, tx.setJSONSetting(backupScheduleSetting, schedule)
}
