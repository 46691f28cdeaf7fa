package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers"
	"github.com/catflap/catflap/handlers/tracing"
)

// dataDir is --data, or else where this system keeps a user's application data.
func dataDir(command *cli.Command) (string, error) {
	dir := command.String("data")
	if dir != "" {
		return filepath.Abs(dir)
	}
	var base string
	var err error
	xdg := os.Getenv("XDG_DATA_HOME")
	switch {
	case runtime.GOOS == "windows" || runtime.GOOS == "darwin":
		base, err = os.UserConfigDir()
	case filepath.IsAbs(xdg):
		base = xdg
	default:
		base, err = os.UserHomeDir()
		base = filepath.Join(base, ".local", "share")
	}
	if err != nil {
		return "", fmt.Errorf("cannot find your data folder (%w); name one with --data", err)
	}
	return filepath.Join(base, "catflap"), nil
}

func location(command *cli.Command) (db.Location, error) {
	dir, err := dataDir(command)
	return db.Location{Dir: dir, URL: command.String("database")}, err
}

// placeOf names where the data is. A database's URL may hold a password.
func placeOf(dir, databaseURL string) string {
	if databaseURL != "" {
		return "PostgreSQL"
	}
	return dir
}

func existingLocation(command *cli.Command) (db.Location, error) {
	at, err := location(command)
	if err != nil {
		return at, err
	}
	return at, at.Exists()
}

// withStore opens only the database, which must exist, for the length of fn.
func withStore(ctx context.Context, command *cli.Command, fn func(*db.Store) error) error {
	at, err := existingLocation(command)
	if err != nil {
		return err
	}
	store, err := db.Open(ctx, at)
	if err != nil {
		return err
	}
	return errors.Join(fn(store), store.Close())
}

// withApp opens the data folder for the length of fn.
func withApp(ctx context.Context, command *cli.Command, fn func(*handlers.App) error) error {
	at, err := location(command)
	if err != nil {
		return err
	}
	log := newLog()
	stopTracing, err := tracing.Start(ctx, currentVersion(), log)
	if err != nil {
		return err
	}
	defer stopTracing()
	isNew := at.Exists() != nil
	app, err := handlers.Open(ctx, handlers.Config{
		DataDir: at.Dir, DatabaseURL: at.URL, Version: currentVersion(), Log: log,
		HTTPTimeout: time.Duration(command.Int32("http-timeout")) * time.Second,
		MaxCommands: int(command.Int32("max-commands")),
	})
	if err != nil {
		return err
	}
	if isNew {
		note("Starting with new data in %s; --data names another folder.", at.Dir)
	}
	err = fn(app)
	// A wrong --data or --namespace looks just like a wrong name.
	if model.CodeOf(err) == model.NotFound {
		err = fmt.Errorf("%w (in %s%s)", err, placeOf(at.Dir, at.URL), namespaceSuffix(command))
	}
	return errors.Join(err, app.Close())
}

func namespaceSuffix(command *cli.Command) string {
	namespace := command.String("namespace")
	if namespace != "" {
		return ", namespace " + namespace
	}
	return ""
}
