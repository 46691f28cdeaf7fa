package db

import (
	"errors"
	"io/fs"
	"syscall"

	"github.com/catflap/catflap/db/model"
)

// These say what is wrong with the database itself, and what to do about it.
var (
	errBusy     = model.Problemf("db.busy", "the database is busy; try again")
	errDiskFull = model.Problemf("db.disk_full", "the disk is full; free some space")
	errReadOnly = model.Problemf("db.read_only",
		"the database cannot be written; check the permissions of the data folder")
	errDamaged = model.Problemf("db.damaged", "the database is damaged; bring back a backup with catflap restore")
)

// explain gives the cause and cure of a failure of the database itself, or nil for any other error.
func explain(err error) error {
	for _, explainer := range []func(error) error{explainSQLite, explainPostgres, explainFile} {
		advice := explainer(err)
		if advice != nil {
			return advice
		}
	}
	return nil
}

func explainFile(err error) error {
	failure, ok := errors.AsType[*fs.PathError](err)
	switch {
	case !ok:
		return nil
	case errors.Is(failure, syscall.ENOSPC), errors.Is(failure, syscall.EDQUOT):
		return errDiskFull
	case errors.Is(failure, syscall.EFBIG):
		return model.Problemf("db.file_limit", "the database has reached a limit on the size of files; raise it")
	case errors.Is(failure, syscall.EROFS), errors.Is(failure, fs.ErrPermission):
		return errReadOnly
	default:
		return nil
	}
}

// isReferenced reports whether a statement broke a foreign key.
func isReferenced(err error) bool {
	return isSQLiteReference(err) || sqlState(err) == foreignKeyViolation
}

// unusable reports a database that cannot be read. The advice is shown, and the cause is only logged.
func unusable(advice, cause error) error {
	return model.NewError(model.InternalError, "", model.PhraseOf(advice)).Because(cause)
}

// saveFailed gives a failed write its code. An error that already has one is returned as it is.
func saveFailed(err error) error {
	if model.CodeOf(err) != model.InternalError {
		return err
	}
	advice := explain(err)
	if advice == nil {
		advice = model.Problemf("db.see_log", "the server's log has the reason")
	}
	return notSaved(advice, err)
}

func notSaved(advice, cause error) error {
	return model.Errorf(model.SaveFailed, "db.not_saved", "nothing was saved: %v", advice).Because(cause)
}
