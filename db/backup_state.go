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
	return tx.setJSONSetting(backupScheduleSetting, schedule)
}

// BackupRun returns the latest attempt at a backup, which is zero before the first.
func (tx *Tx) BackupRun() (model.BackupRun, error) {
	return jsonSetting(tx, backupRunSetting, model.BackupRun{})
}

// SetBackupRun replaces the latest attempt.
func (tx *Tx) SetBackupRun(run model.BackupRun) error {
	return tx.setJSONSetting(backupRunSetting, run)
}
