package main

import (
	"context"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/catflap/catflap/handlers/registry/apply"
)

func applyCommand() *cli.Command {
	return &cli.Command{
		Name: "apply", Usage: "make the registry hold what a YAML or JSON file says, and publish", ArgsUsage: "FILE",
		Description: `It is all or nothing, and applying twice changes nothing. With - for the file, reads standard input.

Examples:
  catflap apply catflap.yaml --dry-run
  CI_KEY=$(cat ci.key) catflap apply catflap.yaml`,
		Flags: []cli.Flag{
			namespaceFlag(),
			dryRunFlag(),
			&cli.BoolFlag{Name: "force", Usage: "overwrite edits made since the last apply", Sources: env("force")},
		},
		Action: withArgs(1, 1, applyFile),
	}
}

func applyFile(ctx context.Context, command *cli.Command) error {
	file, err := readConfig(ctx, command.Args().First())
	if err != nil {
		return err
	}
	file.httpTimeout = time.Duration(command.Int32("http-timeout")) * time.Second
	if err := file.expandOpenAPI(ctx); err != nil {
		return file.locate(err)
	}
	if file.Namespace != nil && !command.IsSet("namespace") {
		if err := command.Set("namespace", *file.Namespace); err != nil {
			return err
		}
	}
	applied, err := run(ctx, command, apply.Apply{Config: file.Config, DryRun: command.Bool("dry-run"), Force: command.Bool("force")})
	if err != nil {
		return file.locate(file.asWritten(err))
	}
	defer noteDryRun(command)
	return printChanges(append(applied.Changes, file.remarks...))
}
