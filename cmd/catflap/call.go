package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers"
	"github.com/catflap/catflap/handlers/formats/yamljson"
	"github.com/catflap/catflap/handlers/op"
)

const maxArguments = 16 << 20

func callCommand() *cli.Command {
	return &cli.Command{
		Name: "call", Usage: "run any operation as the local administrator and print its JSON",
		ArgsUsage: "OPERATION [JSON]",
		Description: `Without an operation, lists them; with one, --help describes its arguments.
With - for the JSON, reads it from standard input.

Examples:
  catflap call registry_get_server --help
  catflap call registry_get_server '{"server":"nekobot"}'
  catflap call registry_save_tool_spec - < spec.json`,
		Flags:  []cli.Flag{namespaceFlag()},
		Action: withArgs(0, 2, call),
	}
}

func call(ctx context.Context, command *cli.Command) error {
	name := command.Args().First()
	arguments := []byte(command.Args().Get(1))
	if string(arguments) == "-" {
		var err error
		arguments, err = readText(ctx, "-", maxArguments)
		if err != nil {
			return err
		}
	}
	return administer(ctx, command, func(app *handlers.App) error {
		if !command.Args().Present() {
			return listOperations(app.Ops)
		}
		output, err := app.Ops.Call(ctx, administrator(command), name, arguments)
		if err != nil {
			_ = printJSON(op.FailureJSON(op.Coded(err))) // The failure itself is what must be reported.
			return withCallHint(app.Ops, name, err)
		}
		result, err := output.JSON()
		if err != nil {
			return err
		}
		return printJSON(result)
	})
}

func withCallHint(ops *op.Operations, name string, err error) error {
	switch {
	case ops.Find(name) == nil:
		return noSuchOperation(name)
	case model.CodeOf(err) == model.InvalidInput:
		return fmt.Errorf("%w; see catflap call %s --help", err, name)
	default:
		return err
	}
}

func noSuchOperation(name string) error {
	return fmt.Errorf("there is no operation %q; catflap call lists them", name)
}

func describeOperation(ctx context.Context, command *cli.Command, name string) error {
	return withApp(ctx, command, func(app *handlers.App) error {
		tool := app.Ops.Find(name)
		if tool == nil {
			return noSuchOperation(name)
		}
		fmt.Printf("%s\n\nThe schema of its JSON:\n\n", tool.Info().Description)
		return yamljson.Write(os.Stdout, tool.Info().Schema.JSON())
	})
}

func listOperations(ops *op.Operations) error {
	table := newTable()
	for _, tool := range ops.All() {
		summary, _, _ := strings.Cut(tool.Info().Description, ". ")
		fmt.Fprintf(table, "%s\t%s\n", tool.Info().Name, strings.TrimSuffix(summary, "."))
	}
	return table.Flush()
}
