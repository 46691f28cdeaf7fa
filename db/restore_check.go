package db

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/catflap/catflap/db/model"
)

// From SQLite's file format: the header's size and first bytes, and where the application id is.
const (
	headerSize          = 100
	sqliteMagic         = "SQLite format 3\x00"
	applicationIDOffset = 68
	// applicationID is "CTFL", set by the first migration.
	applicationID = 0x4354464c
)

// checkIsBackup goes by a file's first bytes, and names what it is when it is not a Catflap database.
func checkIsBackup(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	header, err := io.ReadAll(io.LimitReader(file, headerSize))
	if err != nil {
		return err
	}
	var actual model.Phrase
	switch {
	case len(header) == 0:
		actual = model.Phrasef("db.file_empty", "it is empty")
	case bytes.HasPrefix(header, []byte("backup ")):
		// What curl -o saves when the download is refused.
		actual = model.Phrasef("db.file_refusal", "it holds the server's refusal, %q", string(header))
	case bytes.HasPrefix(header, []byte("PK\x03\x04")), bytes.HasPrefix(header, []byte("\x1f\x8b")):
		actual = model.Phrasef("db.file_compressed", "it is a compressed archive; unpack it first")
	case len(header) < headerSize || !bytes.HasPrefix(header, []byte(sqliteMagic)):
		actual = model.Phrasef("db.file_not_sqlite", "it is not a SQLite database")
	case binary.BigEndian.Uint32(header[applicationIDOffset:]) == applicationID:
		return nil
	default:
		// A new database that was never closed has even its header in its WAL, so stage decides.
		if _, err := os.Stat(path + "-wal"); err == nil {
			return nil
		}
		actual = otherDatabase
	}
	return notBackup(path, actual)
}

var otherDatabase = model.Phrasef("db.file_other_database", "it is some other SQLite database")

func notBackup(path string, actual model.Phrase) error {
	return model.Problemf("db.not_backup", "%s is not a Catflap backup: %s", path, actual)
}

// stage copies a backup, checks the copy and brings it up to date.
func stage(ctx context.Context, backup, path string) (*soleUser, error) {
	if err := copyDurably(backup, path); err != nil {
		return nil, err
	}
	// A database that was copied or kept aside, rather than backed up, has its last commits here.
	if err := copyDurably(backup+"-wal", path+"-wal"); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err := checkIntegrity(ctx, backup, path); err != nil {
		return nil, err
	}
	pool, err := openMigrated(ctx, path, mainTables)
	if err != nil {
		// Its own wording names the staged copy, which means nothing to the user.
		cause := errors.Unwrap(err)
		if cause != nil {
			err = cause
		}
		// Never shown in the console: only the command line gets here.
		return nil, fmt.Errorf("cannot restore %s: %w", backup, err)
	}
	return &soleUser{conn{pool: pool}}, nil
}

func checkIntegrity(ctx context.Context, backup, path string) error {
	pool, err := openExisting(path)
	if err != nil {
		return err
	}
	defer pool.Close()
	var application int
	var pageSize int64
	var verdict string
	err = pool.QueryRowContext(ctx, `SELECT application_id, page_size, integrity_check
		FROM pragma_application_id, pragma_page_size, pragma_integrity_check`).Scan(&application, &pageSize, &verdict)
	file, statErr := os.Stat(path)
	damage := model.Verbatim(verdict)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		damage = model.PhraseOf(err)
	case application != applicationID:
		return notBackup(backup, otherDatabase)
	case statErr == nil && file.Size()%pageSize != 0:
		// SQLite reads the missing end of a last page as zeros, which can pass for data.
		damage = model.Phrasef("db.last_page_incomplete", "its last page is incomplete")
	case verdict == "ok":
		return nil
	}
	return model.Problemf("db.backup_damaged",
		"%s is damaged or cut short, so nothing was replaced: %s", backup, damage)
}
