package db

import "github.com/catflap/catflap/db/model"

const (
	backupScheduleSetting = "backup_schedule"
	backupRunSetting      = "backup_run"
)

// BackupSchedule returns the schedule that every process on the data follows.
func (tx *Tx) BackupSchedule() (model.BackupSchedule, error) {
	return jsonSetting(tx, backupScheduleSetting, model.BackupSchedule{Enabled: true, EveryHours: 24, Keep: 7})
}

// SetBackupSchedule replaces the schedule.
func (tx *Tx) SetBackupSchedule(schedule model.BackupSchedule) error {
	watchHostSetting(tx, "backup schedule", tx.BackupSchedule)
	return tx.setJSONSetting(backupScheduleSetting, schedule)
}

// storedBackupRun adds the phrase of a failure, which operations leave out of their results.
type storedBackupRun struct {
	model.BackupRun
	Phrase model.Phrase `json:"reason,omitzero"`
}

// BackupRun returns the latest attempt at a backup, which is zero before the first.
func (tx *Tx) BackupRun() (model.BackupRun, error) {
	saved, err := jsonSetting(tx, backupRunSetting, storedBackupRun{})
	run := saved.BackupRun
	run.Reason = saved.Phrase
	if run.Reason.Text == "" {
		// 0.1.0 stored only the English.
		run.Reason = model.Verbatim(run.Error)
	}
	return run, err
}

// SetBackupRun replaces the latest attempt.
func (tx *Tx) SetBackupRun(run model.BackupRun) error {
	return tx.setJSONSetting(backupRunSetting, storedBackupRun{run, run.Reason})
}
