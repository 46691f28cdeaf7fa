package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v3"

	"github.com/catflap/catflap/db"
)

func backupCommand() *cli.Command {
	return &cli.Command{
		Name: "backup", Usage: "save a snapshot of the database, also while serving", ArgsUsage: "FILE",
		Action: withArgs(1, 1, backup),
		Description: `FILE may be an earlier backup, which is replaced, or - for stdout.

Examples:
  catflap backup catflap-backup.db
  catflap backup - | gzip > catflap-backup.db.gz`,
	}
}

func restoreCommand() *cli.Command {
	return &cli.Command{
		Name: "restore", Usage: "replace the database with a backup, keeping the old one", ArgsUsage: "FILE",
		Action: withArgs(1, 1, restore),
		Flags:  []cli.Flag{unlockFlag()},
		Description: `Stop Catflap first. Stored credentials come back with any one of the secret key, the
backup token, or an administrator's password, which is asked for or read from stdin.

Example:
  catflap restore catflap-backup.db`,
	}
}

func backup(ctx context.Context, command *cli.Command) error {
	return withStore(ctx, command, func(store *db.Store) error {
		if command.Args().First() == "-" {
			snapshot, err := store.Snapshot(ctx)
			if err != nil {
				return err
			}
			defer snapshot.Close()
			_, err = io.Copy(os.Stdout, snapshot.File)
			return err
		}
		size, err := store.Backup(ctx, command.Args().First())
		if err == nil {
			fmt.Printf("saved %s (%d bytes)\n", command.Args().First(), size)
		}
		return err
	})
}

func restore(ctx context.Context, command *cli.Command) error {
	at, err := location(command)
	if err != nil {
		return err
	}
	report, err := db.Restore(ctx, at, command.Args().First(), unlock(ctx, command))
	if err != nil {
		return err
	}
	fmt.Printf("restored %s into %s; console sign-ins have ended\n", command.Args().First(), placeOf(at.Dir, at.URL))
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
	if report.KeySource != "" {
		fmt.Println("the secret key came from", report.KeySource)
	} else {
		if command.IsSet("backup-token") {
			fmt.Println("the backup token is not the one that the server had when this backup was taken")
		}
		fmt.Println(`the secret key was not recovered, so credentials can be neither read nor saved; all else works.
Run "catflap secret-key recover" with the backup token or an administrator's password, or "catflap secret-key reset"`)
	}
	printUnreadable(report.Unreadable)
	return nil
}
