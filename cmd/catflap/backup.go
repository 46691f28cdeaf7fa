package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/handlers/backend/bucket"
)

func backupCommand() *cli.Command {
	return &cli.Command{
		Name: "backup", Usage: "save a snapshot of the database, also while serving", ArgsUsage: "FILE",
		Action: withArgs(1, 1, backup),
		Flags:  []cli.Flag{keyFileFlag("write the recovery key to this `FILE`")},
		Description: `FILE may be an earlier backup, which is replaced, or - for stdout. Credentials in it stay
encrypted. If no password or token would unlock them, their recovery key is written to
FILE.key, or for - and a bucket to stderr.

FILE may also be s3://BUCKET/KEY, reached with the AWS_* variables. After a final / the
backup is named by its date.

Examples:
  catflap backup catflap-backup.db
  catflap backup s3://my-bucket/catflap/
  catflap backup - --key-file recovery.key | gzip > catflap-backup.db.gz`,
	}
}

func restoreCommand() *cli.Command {
	return &cli.Command{
		Name: "restore", Usage: "replace the database with a backup, keeping the old one", ArgsUsage: "FILE",
		Action: withArgs(1, 1, restore),
		Flags:  unlockFlags(),
		Description: `Stop Catflap first. Stored credentials come back with any one of the secret key, the
backup token, the recovery key (FILE.key, or --key-file), or an administrator's password.
A password or a recovery key is asked for, or read from stdin.

FILE may also be s3://BUCKET/KEY, reached with the AWS_* variables. A final / means the
newest backup in that folder.

Examples:
  catflap restore catflap-backup.db
  catflap restore s3://my-bucket/catflap/`,
	}
}

func backup(ctx context.Context, command *cli.Command) error {
	path := command.Args().First()
	keyFile := command.String("key-file")
	if bucket.IsURL(keyFile) {
		return errors.New("--key-file should name a local file; a recovery key is never sent to a bucket")
	}
	return withStore(ctx, command, func(store *db.Store) error {
		if bucket.IsURL(path) {
			return backupToBucket(ctx, store, path, keyFile)
		}
		if path == "-" {
			return backupToStdout(ctx, store, keyFile)
		}
		saved, err := store.Backup(ctx, path, keyFile)
		if err == nil {
			fmt.Printf("saved %s (%d bytes)\n%s\n", path, saved.Size, howToUnlock(store, saved))
		}
		return err
	})
}

func backupToStdout(ctx context.Context, store *db.Store, keyFile string) error {
	snapshot, err := store.Snapshot(ctx)
	if err != nil {
		return err
	}
	defer snapshot.Close()
	if err := saveKeyIfAsked(store, keyFile); err != nil {
		return err
	}
	if _, err := io.Copy(os.Stdout, snapshot.File); err != nil {
		return err
	}
	note("%s", howToUnlock(store, db.Saved{Copied: snapshot.Copied, KeyFile: keyFile}))
	return nil
}

func saveKeyIfAsked(store *db.Store, keyFile string) error {
	if keyFile == "" {
		return nil
	}
	return store.Vault().SaveRecoveryKey(keyFile)
}

// howToUnlock tells the user what to keep, so that the backup's credentials can be restored elsewhere.
func howToUnlock(store *db.Store, saved db.Saved) string {
	switch {
	case saved.KeyFile != "":
		return "saved " + saved.KeyFile + ", the recovery key that unlocks its credentials; keep it safe, and name " +
			"it with --key-file to restore"
	case store.NeedsRecoveryKey(saved.Copied):
		return "keep this recovery key safe; restore asks for it, to unlock the backup's credentials:\n" +
			store.Vault().RecoveryKey()
	case saved.Unlockers.None():
		return "the secret key is lost, so no recovery key was made for this backup's credentials"
	}
	var means []string
	if saved.Unlockers.Password {
		means = append(means, "an administrator's password")
	}
	if saved.Unlockers.BackupToken {
		means = append(means, "the backup token")
	}
	if saved.Unlockers.KeyVariable {
		means = append(means, db.KeyVariable)
	}
	return "restoring its credentials on another machine takes " + strings.Join(means, " or ") + ", as it is now"
}

func restore(ctx context.Context, command *cli.Command) error {
	at, err := location(command)
	if err != nil {
		return err
	}
	given, err := unlock(ctx, command)
	if err != nil {
		return err
	}
	source := command.Args().First()
	var report *db.Restored
	if bucket.IsURL(source) {
		report, source, err = restoreFromBucket(ctx, at, source, given)
	} else {
		report, err = db.Restore(ctx, at, source, given)
	}
	if err != nil {
		return err
	}
	fmt.Printf("restored %s into %s; console sign-ins have ended\n", source, placeOf(at.Dir, at.URL))
	if report.KeptIn != "" {
		fmt.Println("what it replaced is kept in", report.KeptIn)
	}
	if report.KeptRevoked > 0 {
		fmt.Println("keys that were revoked after the backup and stay revoked:", report.KeptRevoked)
	}
	if report.RevocationsUnread != nil {
		fmt.Printf("the replaced database could not be read (%v), so revoke again any key that was revoked after "+
			"the backup\n", report.RevocationsUnread)
	}
	printRevived(report.Revived)
	if report.KeySource != "" {
		fmt.Println("the secret key came from", report.KeySource)
	} else {
		if command.IsSet("backup-token") {
			fmt.Println("the backup token is not the one that the server had when this backup was taken")
		}
		fmt.Println(`the secret key was not recovered, so credentials can be neither read nor saved; all else works.
Run "catflap secret-key recover" with the recovery key, the backup token or an administrator's password,
or "catflap secret-key reset"`)
	}
	printUnreadable(report.Unreadable)
	printPaused(report.PausedBucket)
	return nil
}

func printPaused(folder string) {
	if folder == "" {
		return
	}
	fmt.Printf(`sending backups to %s is paused, so that a copy cannot prune the original's.
If this installation replaces the original, resume at /backups, or run on this data:
  catflap call registry_set_backup_schedule '{"bucketPaused": false}'
`, folder)
}

func printRevived(revived []string) {
	if len(revived) == 0 {
		return
	}
	fmt.Println("these are live again as they were in the backup, even if they were revoked, deleted or changed since:")
	for _, access := range revived {
		fmt.Println(" ", access)
	}
	fmt.Println(`before serving, end any that should not work, with "catflap key revoke" or "catflap user"`)
}
