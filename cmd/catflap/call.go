package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/catflap/catflap/handlers"
	"github.com/catflap/catflap/handlers/op"
)

const maxArguments = 16 << 20

func callCommand() *cli.Command {
	return &cli.Command{
		Name: "call", Usage: "run any operation as the local administrator and print its JSON", ArgsUsage: "OPERATION [JSON]",
		Description: `Without an operation, lists them. With - for the JSON, reads it from standard input.

Examples:
  catflap call registry_get_server '{"server":"nekobot"}'
  catflap call registry_save_tool_spec - < spec.json`,
		Flags:  []cli.Flag{namespaceFlag()},
		Action: call,
	}
}

func call(ctx context.Context, command *cli.Command) error {
	if err := wantArgs(command, 0, 2); err != nil {
		return err
	}
	arguments, err := readArguments(command.Args().Get(1))
	if err != nil {
		return err
	}
	return withApp(ctx, command, func(app *handlers.App) error {
		if !command.Args().Present() {
			return listOperations(app.Ops)
		}
		output, err := app.Ops.Call(ctx, administrator(command), command.Args().First(), arguments)
		if err != nil {
			_ = printJSON(op.FailureJSON(op.Coded(err))) // The failure itself is what must be reported.
			return err
		}
		result, err := output.JSON()
		if err != nil {
			return err
		}
		return printJSON(result)
	})
}

func readArguments(argument string) ([]byte, error) {
	if argument != "-" {
		return []byte(argument), nil
	}
	arguments, err := io.ReadAll(io.LimitReader(transform.NewReader(os.Stdin, unicode.BOMOverride(transform.Nop)), maxArguments+1))
	if len(arguments) > maxArguments {
		return nil, fmt.Errorf("the arguments are larger than the limit of %d MiB", maxArguments>>20)
	}
	return arguments, err
}

func listOperations(ops *op.Operations) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, tool := range ops.All() {
		summary, _, _ := strings.Cut(tool.Info().Description, ". ")
		fmt.Fprintf(table, "%s\t%s\n", tool.Info().Name, strings.TrimSuffix(summary, "."))
	}
	return table.Flush()
}
