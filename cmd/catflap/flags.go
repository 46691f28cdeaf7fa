package main

import (
	"errors"
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/catflap/catflap/handlers/backend/upstream"
)

// env is a flag's CATFLAP_* variable, then any others that set it.
func env(flag string, others ...string) (sources cli.ValueSourceChain) {
	for _, name := range append([]string{"CATFLAP_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))}, others...) {
		sources.Chain = append(sources.Chain, flagVariable(name))
	}
	return sources
}

// flagVariable counts as unset when it is empty, as container files and CI leave those that have no value.
type flagVariable string

func (v flagVariable) Lookup() (string, bool) {
	value := os.Getenv(v.Key())
	return value, value != ""
}

func (v flagVariable) IsFromEnv() bool  { return true }
func (v flagVariable) Key() string      { return string(v) }
func (v flagVariable) String() string   { return "$" + v.Key() }
func (v flagVariable) GoString() string { return v.String() }

func commonFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{
			Name: "data", Usage: "the data `DIR`", Sources: env("data"), TakesFile: true,
			DefaultText: "catflap in your user's data folder", Validator: notEmpty,
		},
		&cli.StringFlag{
			Name: "database", Usage: "keep the data in the PostgreSQL at `URL`, which several nodes may share",
			Sources: env("database"), DefaultText: "SQLite, in the data folder", Validator: notEmpty,
		},
		&cli.Int32Flag{
			Name: "http-timeout", Usage: "`SECONDS` to wait for an HTTP API whose route sets no timeout", Value: 30,
			Sources:   env("http-timeout", "RNACOS_MCP_HTTP_TIMEOUT_SECOND"),
			Validator: atLeastOne,
		},
		&cli.Int32Flag{
			Name: "max-commands", Usage: "run at most `N` processes of upstreams for callers",
			Value: upstream.DefaultMaxCommands, Sources: env("max-commands"), Validator: atLeastOne,
		},
		logFormatFlag(),
	}
}

func atLeastOne(number int32) error {
	if number < 1 {
		return errors.New("it should be 1 or more")
	}
	return nil
}

// notEmpty keeps an unset shell variable from pointing a command, restore above all, at the default data.
func notEmpty(value string) error {
	if value == "" {
		return errors.New("it is empty; leave the flag out for the default")
	}
	return nil
}

func namespaceFlag() cli.Flag {
	return &cli.StringFlag{Name: "namespace", Usage: "work in namespace `NAME`", Sources: env("namespace")}
}

func dryRunFlag() cli.Flag {
	return &cli.BoolFlag{
		Name: "dry-run", Usage: "report what would change, and change nothing", Sources: env("dry-run"),
	}
}

func verboseFlag() cli.Flag {
	return &cli.BoolFlag{Name: "verbose", Usage: "also list what stays as it is", Sources: env("verbose")}
}

func backupTokenFlag(usage string) cli.Flag {
	return &cli.StringFlag{Name: "backup-token", Usage: usage, Sources: env("backup-token", "RNACOS_BACKUP_TOKEN")}
}
