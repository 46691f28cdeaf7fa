package main

import (
	"context"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v3"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry/apply"
)

func validateCommand() *cli.Command {
	return &cli.Command{
		Name: "validate", Usage: "check a file for apply, without the data, secrets or the network", ArgsUsage: "FILE",
		Description: "Example:\n  catflap validate catflap.yaml",
		Action:      withArgs(1, 1, validateFile),
	}
}

func schemaCommand() *cli.Command {
	return &cli.Command{
		Name: "schema", Usage: "print the JSON Schema of the file for apply, for editors",
		Description: "Example:\n  catflap schema > catflap.schema.json",
		Action: withArgs(0, 0, func(context.Context, *cli.Command) error {
			schema, err := stdjson.Marshal(apply.FileSchema())
			if err != nil {
				return err
			}
			return printJSON(schema)
		}),
	}
}

func validateFile(ctx context.Context, command *cli.Command) error {
	file, err := readConfig(ctx, command.Args().First(), expander{standIns: true})
	if err != nil {
		return err
	}
	if err := file.expandOpenAPI(ctx); err != nil {
		return file.locate(err)
	}
	file.dropWhatNeedsData()
	err = rehearse(ctx, file.Config)
	if model.CodeOf(err) == model.NotFound {
		return fmt.Errorf("%w; validate sees only this file, and apply --dry-run the rest", file.locate(file.asWritten(err)))
	}
	if err != nil {
		return file.locate(file.asWritten(err))
	}
	_, err = fmt.Printf("%s is valid.\n", inputName(file.path))
	return err
}

// dropWhatNeedsData takes out the names of users and models, which no file defines, and
// opens connections to the addresses that only their variables could rule out.
func (f *configFile) dropWhatNeedsData() {
	f.Search = nil
	for _, upstream := range f.Upstreams {
		f.admitStandInOrigins(upstream.Connection, upstream.URL)
	}
	for _, server := range f.Servers {
		for _, tool := range server.Tools {
			if tool.RouteRule != nil {
				f.admitStandInOrigins(tool.RouteRule.Connection, tool.RouteRule.URL)
			}
		}
		for i := range server.Keys {
			key := &server.Keys[i]
			if key.User != "" {
				key.Name = fmt.Sprintf("%.40s-%d", key.Name, i) // Two people may give their keys one name.
				key.User = ""
			}
		}
	}
}

// rehearse is a dry run on empty data of its own, so that a file meets the very checks of an apply.
func rehearse(ctx context.Context, config apply.Config) error {
	dir, err := os.MkdirTemp("", "catflap-validate")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	app, err := handlers.Open(ctx, handlers.Config{DataDir: dir, Version: currentVersion(), Log: newLog()})
	if err != nil {
		return err
	}
	var namespace string
	op.Assign(&namespace, config.Namespace)
	// Force lets a file replace the server that new data starts with.
	_, err = op.Do(ctx, app.Ops, op.Local(model.DoorCLI, namespace), apply.Apply{Config: config, DryRun: true, Force: true})
	return errors.Join(err, app.Close())
}
