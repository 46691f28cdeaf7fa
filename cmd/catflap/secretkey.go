package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/urfave/cli/v3"

	"github.com/catflap/catflap/db"
)

const passwordAttempts = 3

func secretKeyCommand() *cli.Command {
	return &cli.Command{
		Name: "secret-key", Usage: "check, recover or reset the key that encrypts stored credentials",
		Description: "Example:\n  catflap secret-key check",
		Commands: []*cli.Command{
			{
				Name: "check", Usage: "fail if the key is lost or a credential cannot be decrypted",
				Description: "Example:\n  catflap secret-key check", Action: withArgs(0, 0, checkSecretKey),
			},
			{
				Name: "recover", Usage: "get a lost key back with a recovery key, backup token or password",
				Description: "Example:\n  catflap secret-key recover < password.txt",
				Flags:       unlockFlags(), Action: withArgs(0, 0, recoverSecretKey),
			},
			{
				Name: "reset", Usage: "give up on a lost key, and list the credentials to enter again",
				Description: "Stop Catflap first.\n\nExample:\n  catflap secret-key reset", Action: withArgs(0, 0,
					resetSecretKey),
			},
		},
	}
}

func checkSecretKey(ctx context.Context, command *cli.Command) error {
	return withStore(ctx, command, func(store *db.Store) error {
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
	return withStore(ctx, command, func(store *db.Store) error {
		if store.Vault().Lost() == nil {
			fmt.Println("the secret key is not lost")
			return nil
		}
		given, err := unlock(ctx, command)
		if err != nil {
			return err
		}
		source, err := store.RecoverKey(ctx, given)
		if err != nil {
			return err
		}
		if source == "" {
			return errors.New(`nothing unlocked the secret key; give the recovery key, or the backup token or an ` +
				`administrator's password as they were when it was last saved, or run "catflap secret-key reset"`)
		}
		fmt.Printf("the secret key came from %s; restart Catflap if it is running\n", source)
		return nil
	})
}

func resetSecretKey(ctx context.Context, command *cli.Command) error {
	at, err := existingLocation(command)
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

func keyFileFlag(usage string) cli.Flag {
	return &cli.StringFlag{Name: "key-file", Usage: usage, TakesFile: true}
}

func unlockFlags() []cli.Flag {
	return []cli.Flag{
		backupTokenFlag("unlock the secret key with this `TOKEN`"),
		keyFileFlag("unlock the secret key with the recovery key in this `FILE`"),
	}
}

func unlock(ctx context.Context, command *cli.Command) (given db.Unlock, err error) {
	given = db.Unlock{BackupToken: command.String("backup-token"), AskPassword: askToUnlock(ctx)}
	if command.IsSet("key-file") {
		given.RecoveryKey, err = db.ReadRecoveryKey(command.String("key-file"))
	}
	return given, err
}

func askToUnlock(ctx context.Context) func(attempt int) (string, error) {
	return func(attempt int) (string, error) {
		if attempt > 1 {
			note("That does not unlock the secret key.")
		}
		if attempt > passwordAttempts || (attempt > 1 && !isInteractive()) {
			return "", nil
		}
		password, err := readPassword(ctx,
			"An administrator's password or the recovery key, to unlock stored credentials (empty to skip): ")
		if ctx.Err() == nil {
			return password, nil // A read that fails, as of a closed stdin, counts as no answer.
		}
		return "", err
	}
}
