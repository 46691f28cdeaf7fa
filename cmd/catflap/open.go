package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/urfave/cli/v3"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers"
	"github.com/catflap/catflap/handlers/op"
)

// env is a flag's CATFLAP_* variable, then any others that set it.
func env(flag string, others ...string) cli.ValueSourceChain {
	return cli.EnvVars(append([]string{"CATFLAP_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))}, others...)...)
}

func commonFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{
			Name: "data", Usage: "the data `DIR`", Sources: env("data"), TakesFile: true,
			DefaultText: "catflap in your user's data folder",
		},
		&cli.StringFlag{
			Name: "database", Usage: "keep the data in the PostgreSQL at `URL`, which several nodes may share",
			Sources: env("database"), DefaultText: "SQLite, in the data folder",
		},
		&cli.UintFlag{
			Name: "http-timeout", Usage: "`SECONDS` to wait for an HTTP API whose route sets no timeout", Value: 30,
			Sources: env("http-timeout", "RNACOS_MCP_HTTP_TIMEOUT_SECOND"),
		},
	}
}

func namespaceFlag() cli.Flag {
	return &cli.StringFlag{Name: "namespace", Usage: "work in namespace `NAME`", Sources: env("namespace")}
}

// dataDir is --data, or else where this system keeps a user's application data.
func dataDir(command *cli.Command) (string, error) {
	if dir := command.String("data"); dir != "" {
		return filepath.Abs(dir)
	}
	var base string
	var err error
	switch xdg := os.Getenv("XDG_DATA_HOME"); {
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

// withApp opens the data folder for the length of fn.
func withApp(ctx context.Context, command *cli.Command, fn func(*handlers.App) error) error {
	at, err := location(command)
	if err != nil {
		return err
	}
	app, err := handlers.Open(ctx, handlers.Config{
		DataDir: at.Dir, DatabaseURL: at.URL, Version: currentVersion(), Log: slog.New(slog.NewTextHandler(os.Stderr, nil)),
		HTTPTimeout: time.Duration(command.Uint("http-timeout")) * time.Second,
	})
	if err != nil {
		return err
	}
	return errors.Join(fn(app), app.Close())
}

// administrator is whoever can open the data folder, in the namespace of the command's flag.
func administrator(command *cli.Command) *op.Caller {
	return op.Local(model.DoorCLI, command.String("namespace"))
}

// run opens the data folder and runs one operation as the administrator.
func run[S, Out any](ctx context.Context, command *cli.Command, input op.Input[S, Out]) (out Out, err error) {
	err = withApp(ctx, command, func(app *handlers.App) error {
		out, err = op.Do(ctx, app.Ops, administrator(command), input)
		return err
	})
	return out, err
}

// wantArgs refuses a command line with too few or too many arguments.
func wantArgs(command *cli.Command, least, most int) error {
	if count := command.NArg(); count < least || count > most {
		return fmt.Errorf("usage: %s %s", command.FullName(), cmp.Or(command.ArgsUsage, "(it takes no arguments)"))
	}
	return nil
}

func printJSON(value jsontext.Value) error {
	if err := value.Indent(jsontext.WithIndent("  ")); err != nil {
		return err
	}
	_, err := fmt.Printf("%s\n", value)
	return err
}
