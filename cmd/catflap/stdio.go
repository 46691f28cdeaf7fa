package main

import (
	"cmp"
	"context"
	"os"

	"github.com/urfave/cli/v3"

	"github.com/catflap/catflap/handlers"
	"github.com/catflap/catflap/handlers/registry"
)

func stdioCommand() *cli.Command {
	return &cli.Command{
		Name: "stdio", Usage: "speak MCP on stdin and stdout, with every scope", ArgsUsage: "[SERVER]",
		Description: `SERVER defaults to nekobot. No key is needed, and no running catflap serve.

Examples, in an MCP client's configuration and by hand:
  {"command": "catflap", "args": ["stdio", "my-server"]}
  echo '{"jsonrpc":"2.0","id":1,"method":"tools/list"}' | catflap stdio`,
		Action: withArgs(0, 1, func(ctx context.Context, command *cli.Command) error {
			return withApp(ctx, command, func(app *handlers.App) error {
				return app.Stdio(ctx, cmp.Or(command.Args().First(), registry.DefaultServer), os.Stdin, os.Stdout)
			})
		}),
	}
}
