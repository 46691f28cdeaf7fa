package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v3"
	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/catflap/catflap/db"
)

const passwordAttempts = 3

func backupCommand() *cli.Command {
	return &cli.Command{
		Name: "backup", Usage: "save a snapshot of the database, also while serving", ArgsUsage: "FILE", Action: backup,
		Description: "FILE may be an earlier backup, which is replaced, or - for stdout.",
	}
}

func restoreCommand() *cli.Command {
	return &cli.Command{
		Name: "restore", Usage: "replace the database with a backup, keeping the old one", ArgsUsage: "FILE", Action: restore,
		Flags: []cli.Flag{unlockFlag()},
		Description: `Stop Catflap first. Stored credentials come back with any one of the secret key, the
backup token, or an administrator's password, which is asked for or read from stdin.`,
	}
}

func secretKeyCommand() *cli.Command {
	return &cli.Command{
		Name: "secret-key", Usage: "check, recover or reset the key that encrypts stored credentials",
		Commands: []*cli.Command{
			{Name: "check", Usage: "fail if the key is lost or a credential cannot be decrypted", Action: checkSecretKey},
			{
				Name: "recover", Usage: "get a lost key back with the backup token or an administrator's password",
				Flags: []cli.Flag{unlockFlag()}, Action: recoverSecretKey,
			},
			{Name: "reset", Usage: "give up on a lost key, and list the credentials to enter again", Action: resetSecretKey},
		},
	}
}

func unlockFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "backup-token", Usage: "unlock the secret key with this `TOKEN`", Sources: env("backup-token", "RNACOS_BACKUP_TOKEN"),
	}
}

func existingLocation(command *cli.Command, args int) (db.Location, error) {
	at, err := location(command)
	if err := errors.Join(wantArgs(command, args, args), err); err != nil {
		return at, err
	}
	return at, at.Exists()
}

func withStore(ctx context.Context, command *cli.Command, args int, fn func(*db.Store) error) error {
	at, err := existingLocation(command, args)
	if err != nil {
		return err
	}
	store, err := db.Open(ctx, at)
	if err != nil {
		return err
	}
	return errors.Join(fn(store), store.Close())
}

func backup(ctx context.Context, command *cli.Command) error {
	return withStore(ctx, command, 1, func(store *db.Store) error {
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
	if err := errors.Join(wantArgs(command, 1, 1), err); err != nil {
		return err
	}
	report, err := db.Restore(ctx, at, command.Args().First(), unlock(ctx, command))
	if err != nil {
		return err
	}
	into := at.Dir
	if at.URL != "" {
		into = "PostgreSQL"
	}
	fmt.Printf("restored %s into %s; console sign-ins have ended\n", command.Args().First(), into)
	if report.KeptIn != "" {
		fmt.Println("what it replaced is kept in", report.KeptIn)
	}
	if report.KeptRevoked > 0 {
		fmt.Println("keys that were revoked after the backup and stay revoked:", report.KeptRevoked)
	}
	if report.RevocationsUnread != nil {
		fmt.Printf("the replaced database could not be read (%v), so revoke again any key that was revoked after the backup\n", report.RevocationsUnread)
	}
	if report.KeySource != "" {
		fmt.Println("the secret key came from", report.KeySource)
	} else {
		fmt.Println(`the secret key was not recovered, so credentials can be neither read nor saved; all else works.
Run "catflap secret-key recover" with the backup token or an administrator's password, or "catflap secret-key reset"`)
	}
	printUnreadable(report.Unreadable)
	return nil
}

func printUnreadable(credentials []db.StoredCredential) {
	if len(credentials) > 0 {
		fmt.Println("credentials that cannot be decrypted, and must be recovered or entered again:")
	}
	for _, credential := range credentials {
		if credential.Namespace != "" {
			credential.Owner = "namespace " + credential.Namespace + ", " + credential.Owner
		}
		fmt.Println(" ", credential.Owner)
	}
}

func unlock(ctx context.Context, command *cli.Command) db.Unlock {
	return db.Unlock{BackupToken: command.String("backup-token"), AskPassword: func(attempt int) (string, error) {
		if attempt > 1 {
			fmt.Fprintln(os.Stderr, "That password does not unlock the secret key.")
		}
		if attempt > passwordAttempts || (attempt > 1 && !term.IsTerminal(int(os.Stdin.Fd()))) {
			return "", nil
		}
		return readSecret(ctx, "An administrator's password, to unlock stored credentials (empty to skip): ")
	}}
}

// readSecret reads a line from stdin, without echo on a terminal. An interrupt ends the wait.
func readSecret(ctx context.Context, prompt string) (string, error) {
	fmt.Fprint(os.Stderr, prompt)
	defer fmt.Fprintln(os.Stderr)
	stdin, line := int(os.Stdin.Fd()), make(chan string, 1)
	// A read that fails counts as no answer.
	if echoing, err := term.GetState(stdin); err == nil {
		defer func() { _ = term.Restore(stdin, echoing) }()
		go func() {
			typed, _ := term.ReadPassword(stdin)
			line <- string(typed)
		}()
	} else {
		go func() {
			piped := bufio.NewScanner(transform.NewReader(os.Stdin, unicode.BOMOverride(transform.Nop)))
			piped.Scan()
			line <- piped.Text()
		}()
	}
	select {
	case secret := <-line:
		return secret, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func checkSecretKey(ctx context.Context, command *cli.Command) error {
	return withStore(ctx, command, 0, func(store *db.Store) error {
		unreadable, err := store.UnreadableCredentials(ctx)
		printUnreadable(unreadable)
		if err := errors.Join(err, store.Vault().Lost()); err != nil {
			return err
		}
		if len(unreadable) > 0 {
			return errors.New("some credentials were saved under an earlier secret key")
		}
		fmt.Println("the secret key fits every stored credential")
		return nil
	})
}

func recoverSecretKey(ctx context.Context, command *cli.Command) error {
	return withStore(ctx, command, 0, func(store *db.Store) error {
		if store.Vault().Lost() == nil {
			fmt.Println("the secret key is not lost")
			return nil
		}
		source, err := store.RecoverKey(ctx, unlock(ctx, command))
		if err != nil {
			return err
		}
		if source == "" {
			return errors.New(`nothing unlocked the secret key; set RNACOS_BACKUP_TOKEN, give an administrator's password, or run "catflap secret-key reset"`)
		}
		fmt.Printf("the secret key came from %s; restart Catflap if it is running\n", source)
		return nil
	})
}

func resetSecretKey(ctx context.Context, command *cli.Command) error {
	at, err := existingLocation(command, 0)
	if err != nil {
		return err
	}
	unreadable, err := db.ResetKey(ctx, at)
	if err == nil {
		fmt.Println("there is a new secret key")
		printUnreadable(unreadable)
	}
	return err
}
