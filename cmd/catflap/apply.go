package main

import (
	"context"
	"errors"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry/apply"
)

// errDiffers ends the process with status 2.
var errDiffers = errors.New("the registry differs from the file; nothing was changed")

func applyCommand() *cli.Command {
	return &cli.Command{
		Name: "apply", Usage: "make the registry hold what a YAML or JSON file says, and publish", ArgsUsage: "FILE",
		Description: `It is all or nothing, and applying twice changes nothing. With - for the file, reads standard input.

Examples:
  catflap apply catflap.yaml --dry-run
  CI_KEY=$(cat ci.key) catflap apply catflap.yaml
  catflap apply catflap.yaml --prune --url https://catflap.example.com`,
		Flags: []cli.Flag{
			namespaceFlag(),
			dryRunFlag(),
			&cli.BoolFlag{Name: "check", Usage: "a dry run that exits 2 if anything would change", Sources: env("check")},
			&cli.BoolFlag{Name: "prune", Usage: "remove the servers that this file made and no longer names", Sources: env("prune")},
			&cli.BoolFlag{Name: "force", Usage: "overwrite edits made since the last apply", Sources: env("force")},
			urlFlag(),
			verboseFlag(),
		},
		Action: withArgs(1, 1, applyFile),
	}
}

func applyFile(ctx context.Context, command *cli.Command) error {
	to, err := targetOf(command)
	if err != nil {
		return err
	}
	file, err := readConfig(ctx, command.Args().First(), expander{})
	if err != nil {
		return err
	}
	if file.Namespace != nil && !command.IsSet("namespace") {
		if err := command.Set("namespace", *file.Namespace); err != nil {
			return err
		}
	}
	file.httpTimeout = time.Duration(command.Int32("http-timeout")) * time.Second
	if file.hasPins() {
		if file.stored, err = to.export(ctx); err != nil {
			return err
		}
	}
	if err := file.expandOpenAPI(ctx); err != nil {
		return file.locate(err)
	}
	check := command.Bool("check")
	input := apply.Apply{
		Config: file.Config, Documents: file.documents, File: file.place(),
		DryRun: check || command.Bool("dry-run"), Force: command.Bool("force"), Prune: command.Bool("prune"),
	}
	applied, err := to.apply(ctx, input)
	if check && model.CodeOf(err) == model.Conflict && !input.Force { // An edit made by hand is a difference too.
		note("%v", file.locate(file.asWritten(err)))
		input.Force = true
		applied, err = to.apply(ctx, input)
	}
	if err != nil {
		return file.locate(file.asWritten(err))
	}
	defer noteDryRun(command)
	if err := printApplied(applied, file.remarks, command.Bool("verbose")); err != nil {
		return err
	}
	if check && applied.ChangesAnything() {
		return errDiffers
	}
	return nil
}
