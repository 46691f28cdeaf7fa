package db

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/catflap/catflap/db/model"
)

const (
	scheduledName = "scheduled-20060102-150405.000.db"
	manualName    = "manual-20060102-150405.000.db"
)

// BackupFolder is where saved backups are. It may be a link to, or a mount of, another disk.
func (s *Store) BackupFolder() string { return filepath.Join(s.dir, "backups") }

// BackupName names a backup. Backups are listed from their names, so a restore forgets none.
func BackupName(at model.Time, scheduled bool) string {
	if scheduled {
		return at.Std().Format(scheduledName)
	}
	return at.Std().Format(manualName)
}

// ParseBackupName reads what BackupName wrote, and refuses any other name.
func ParseBackupName(name string) (model.BackupFile, bool) {
	for _, layout := range []string{scheduledName, manualName} {
		at, err := time.Parse(layout, name)
		if err == nil {
			return model.BackupFile{Name: name, At: model.TimeOf(at), Scheduled: layout == scheduledName}, true
		}
	}
	return model.BackupFile{}, false
}

// SortBackups puts the newest first.
func SortBackups(files []model.BackupFile) {
	slices.SortFunc(files, func(a, b model.BackupFile) int { return cmp.Compare(b.At, a.At) })
}

// BackupFiles lists the saved backups, newest first. Files with other names are not ours to touch.
func (s *Store) BackupFiles() (files []model.BackupFile, err error) {
	entries, err := os.ReadDir(s.BackupFolder())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if errors.Is(err, fs.ErrPermission) {
		return nil, model.Problemf("db.folder_denied", "no permission to read %s", s.BackupFolder())
	}
	if errors.Is(err, syscall.ENOTDIR) {
		return nil, model.Problemf("db.not_a_folder", "%s is not a folder", s.BackupFolder())
	}
	for _, entry := range entries {
		file, ours := ParseBackupName(entry.Name())
		info, gone := entry.Info()
		if ours && gone == nil && info.Mode().IsRegular() {
			file.Size = info.Size()
			file.KeyFile = s.keyFileOf(file.Name)
			files = append(files, file)
		}
	}
	SortBackups(files)
	return files, err
}

func (s *Store) keyFileOf(name string) string {
	if _, err := os.Stat(filepath.Join(s.BackupFolder(), name+KeyFileSuffix)); err != nil {
		return ""
	}
	return name + KeyFileSuffix
}

// BackupPath finds a saved backup by a name that may have come from anywhere.
func (s *Store) BackupPath(name string) (string, error) {
	files, err := s.BackupFiles()
	if err != nil {
		return "", err
	}
	if !slices.ContainsFunc(files, func(file model.BackupFile) bool { return file.Name == name }) {
		return "", model.Missing("backup", name)
	}
	return filepath.Join(s.BackupFolder(), name), nil
}

// UsedBytes is about how much the tables hold, and so how large a backup of them will be.
func (tx *Tx) UsedBytes() (int64, error) { return tx.conn.pool.usedBytes(tx) }

const partialPrefix = ".partial-"

func (s *Store) partialPath(name string) string {
	return filepath.Join(s.BackupFolder(), partialPrefix+name)
}

// CopiedBytes is how much of a backup CopyBackup has written so far.
func (s *Store) CopiedBytes(name string) int64 {
	info, err := os.Stat(s.partialPath(name))
	if err == nil {
		return info.Size()
	}
	return 0
}

// DiscardPartialBackups removes the copies that were never verified. Only the holder of the claim may.
func (s *Store) DiscardPartialBackups() {
	entries, _ := os.ReadDir(s.BackupFolder())
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), partialPrefix) {
			_ = os.Remove(filepath.Join(s.BackupFolder(), entry.Name()))
		}
	}
}

// CopyBackup writes a snapshot to the backup folder, where it is hidden until VerifyBackup passes it.
func (s *Store) CopyBackup(ctx context.Context, name string) error {
	if err := os.MkdirAll(s.BackupFolder(), 0o700); err != nil {
		return model.Problemf("db.backup_folder", "cannot write to the backup folder: %w", err)
	}
	file, err := os.OpenFile(s.partialPath(name), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return model.Problemf("db.backup_folder", "cannot write to the backup folder: %w", err)
	}
	defer file.Close()
	copied, err := s.copyInto(ctx, file)
	if err == nil && s.NeedsRecoveryKey(copied) {
		err = s.vault.SaveRecoveryKey(s.partialPath(name + KeyFileSuffix))
	}
	advice := explain(err)
	if advice != nil {
		return advice
	}
	if err != nil {
		return err
	}
	return file.Sync()
}

// VerifyBackup gives a copy its name, if it passes the check that a restore would make.
func (s *Store) VerifyBackup(ctx context.Context, name string) error {
	if err := checkIntegrity(ctx, name, s.partialPath(name)); err != nil {
		return err
	}
	path := filepath.Join(s.BackupFolder(), name)
	err := renameDurably(s.partialPath(name+KeyFileSuffix), path+KeyFileSuffix)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return renameDurably(s.partialPath(name), path)
}

// RemoveBackup deletes a backup that BackupFiles listed, with its recovery key.
func (s *Store) RemoveBackup(name string) error {
	path := filepath.Join(s.BackupFolder(), name)
	if err := os.Remove(path); err != nil {
		return err
	}
	return os.RemoveAll(path + KeyFileSuffix)
}
