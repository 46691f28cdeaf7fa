package main

import (
	"cmp"
	"context"
	"os"

	"github.com/urfave/cli/v3"

	"github.com/catflap/catflap/handlers"
)

func stdioCommand() *cli.Command {
	return &cli.Command{
		Name: "stdio", Usage: "speak MCP on stdin and stdout, with every scope", ArgsUsage: "[SERVER]",
		Description: `SERVER defaults to nekobot. No key is needed, and no running catflap serve.

Example, in an MCP client's configuration:
  {"command": "catflap", "args": ["stdio", "my-server"]}`,
		Action: func(ctx context.Context, command *cli.Command) error {
			if err := wantArgs(command, 0, 1); err != nil {
				return err
			}
			return withApp(ctx, command, func(app *handlers.App) error {
				return app.Stdio(ctx, cmp.Or(command.Args().First(), "nekobot"), os.Stdin, os.Stdout)
			})
		},
	}
}
