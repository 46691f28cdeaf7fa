package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/bucket"
)

func openBucket(url string) (*bucket.Client, bucket.Address, error) {
	address, err := bucket.Parse(url)
	if err != nil {
		return nil, address, fmt.Errorf("the bucket's URL %w", err)
	}
	client, err := bucket.Connect()
	return client, address, err
}

// backupToBucket hands any recovery key to the user, and never to the bucket.
func backupToBucket(ctx context.Context, store *db.Store, url, keyFile string) error {
	client, to, err := openBucket(url)
	if err != nil {
		return err
	}
	defer client.Close()
	if to.IsFolder() {
		to = to.Join(db.BackupName(model.Now(), false))
	} else if err := client.CheckReplaceable(ctx, to); err != nil {
		return err
	}
	snapshot, err := store.VerifiedSnapshot(ctx)
	if err != nil {
		return err
	}
	defer snapshot.Close()
	if err := saveKeyIfAsked(store, keyFile); err != nil {
		return err
	}
	if err := client.Upload(ctx, to, snapshot.File); err != nil {
		return err
	}
	fmt.Printf("saved %s (%d bytes)\n", to, snapshot.Size)
	note("%s", howToUnlock(store, db.Saved{Copied: snapshot.Copied, KeyFile: keyFile}))
	return nil
}

// restoreFromBucket also returns the URL of what it restored, which for a folder is its newest backup.
func restoreFromBucket(
	ctx context.Context, at db.Location, url string, unlock db.Unlock,
) (report *db.Restored, source string, err error) {
	client, from, err := openBucket(url)
	if err != nil {
		return nil, "", err
	}
	defer client.Close()
	from, err = findBackup(ctx, client, from)
	if err != nil {
		return nil, "", err
	}
	// The data folder's disk is known to have room for a database, and the temporary folder's is not.
	scratch := filepath.Join(at.Dir, ".download")
	if err := errors.Join(os.RemoveAll(scratch), os.MkdirAll(scratch, 0o700)); err != nil {
		return nil, "", err
	}
	defer os.RemoveAll(scratch)
	file, err := os.OpenFile(filepath.Join(scratch, path.Base(from.Key)), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, "", err
	}
	if err := errors.Join(client.Download(ctx, from, file), file.Close()); err != nil {
		return nil, "", err
	}
	report, err = db.Restore(ctx, at, file.Name(), unlock)
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", from, err)
	}
	return report, from.String(), nil
}

func findBackup(ctx context.Context, client *bucket.Client, at bucket.Address) (bucket.Address, error) {
	if !at.IsFolder() {
		return at, nil
	}
	files, err := client.Backups(ctx, at)
	if err != nil {
		return at, err
	}
	if len(files) == 0 {
		return at, fmt.Errorf("%s holds no scheduled-*.db or manual-*.db; name the backup in full", at)
	}
	return at.Join(files[0].Name), nil
}
