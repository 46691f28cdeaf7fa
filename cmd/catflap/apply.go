package main

import (
	"context"
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/go-json-experiment/json"
	"github.com/urfave/cli/v3"

	"github.com/catflap/catflap/handlers/formats/yamljson"
	"github.com/catflap/catflap/handlers/registry"
)

func applyCommand() *cli.Command {
	return &cli.Command{
		Name: "apply", Usage: "make the registry hold what a YAML or JSON file says, and publish", ArgsUsage: "FILE",
		Description: `It is all or nothing, and applying twice changes nothing. With - for the file, reads standard input.

Examples:
  catflap apply catflap.yaml --dry-run
  CI_KEY=... catflap apply catflap.yaml`,
		Flags: []cli.Flag{
			namespaceFlag(),
			&cli.BoolFlag{Name: "dry-run", Usage: "report what would change, and change nothing", Sources: env("dry-run")},
			&cli.BoolFlag{Name: "force", Usage: "overwrite edits made since the last apply", Sources: env("force")},
		},
		Action: apply,
	}
}

func apply(ctx context.Context, command *cli.Command) error {
	if err := wantArgs(command, 1, 1); err != nil {
		return err
	}
	file, err := readConfig(command.Args().First())
	if err != nil {
		return err
	}
	if err := file.expandOpenAPI(ctx); err != nil {
		return file.locate(err)
	}
	if file.Namespace != nil && !command.IsSet("namespace") {
		if err := command.Set("namespace", *file.Namespace); err != nil {
			return err
		}
	}
	applied, err := run(ctx, command, registry.Apply{Config: file.Config, DryRun: command.Bool("dry-run"), Force: command.Bool("force")})
	if err != nil {
		return file.locate(file.asWritten(err))
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, change := range append(applied.Changes, file.remarks...) {
		if change.Reason != "" {
			change.Name += ": " + change.Reason
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", change.Action, change.Kind, printable(change.Name))
	}
	if command.Bool("dry-run") {
		defer fmt.Fprintln(os.Stderr, "This was a dry run: nothing was changed.")
	}
	return table.Flush()
}

func exportCommand() *cli.Command {
	return &cli.Command{
		Name: "export", Usage: "print the registry as a file for apply, with secrets masked; or a card or lorebook",
		Description: "Example:\n  catflap export > catflap.yaml",
		Flags:       []cli.Flag{namespaceFlag()},
		Commands:    []*cli.Command{exportCardCommand(), exportLorebookCommand()},
		Action: func(ctx context.Context, command *cli.Command) error {
			if err := wantArgs(command, 0, 0); err != nil {
				return err
			}
			exported, err := run(ctx, command, registry.Export{})
			if err != nil {
				return err
			}
			config, err := json.Marshal(exported.Config, json.Deterministic(true))
			if err != nil {
				return err
			}
			return yamljson.Write(os.Stdout, config)
		},
	}
}
