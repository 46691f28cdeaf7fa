// Catflap gives an AI agent one MCP URL for a team's HTTP APIs, its other MCP servers and the
// agent's own lasting state.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/urfave/cli/v3"
)

// version is set by the release build. Other builds report what the Go tool recorded.
var version string

func currentVersion() string {
	if version != "" {
		return version
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" && build.Main.Version != "(devel)" {
		return build.Main.Version
	}
	return "0.2.0-dev"
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal then ends the process at once.
	context.AfterFunc(ctx, stop)
	if err := rootCommand().Run(ctx, os.Args); err != nil {
		fmt.Fprintln(os.Stderr, "catflap:", err)
		if errors.Is(err, errDiffers) {
			os.Exit(2)
		}
		os.Exit(1)
	}
}

func rootCommand() *cli.Command {
	cli.VersionPrinter = func(root *cli.Command) { fmt.Println(root.Name, root.Version) }
	root := &cli.Command{
		Name:  "catflap",
		Usage: "one MCP URL for your HTTP APIs, your other MCP servers and your agent's lasting state",
		Description: `Without a command, catflap serves, and takes the flags of catflap serve.

Examples:
  catflap                                  serve on 127.0.0.1:8848
  catflap apply catflap.yaml               publish the servers that a file describes
  catflap key create my-server laptop      make a key for a client
  catflap call registry_list_servers       run any operation`,
		Version:               currentVersion(),
		EnableShellCompletion: true,
		ConfigureShellCompletionCommand: func(command *cli.Command) {
			command.Hidden = false
			command.Usage = "print a shell's completion script"
			command.Description = `In bash it needs the bash-completion package.

Examples:
  source <(catflap completion bash)
  catflap completion fish > ~/.config/fish/completions/catflap.fish`
		},
		Flags:          append(commonFlags(), leadingNamespaceFlag()),
		DefaultCommand: "serve",
		Commands: []*cli.Command{
			serveCommand(),
			stdioCommand(),
			applyCommand(),
			validateCommand(),
			schemaCommand(),
			exportCommand(),
			callCommand(),
			importCommand(),
			keyCommand(),
			userCommand(),
			connectCommand(),
			backupCommand(),
			restoreCommand(),
			secretKeyCommand(),
			{
				Name: "version", Usage: "print the version", Description: "Example:\n  catflap version",
				Action: withArgs(0, 0, func(_ context.Context, command *cli.Command) error {
					cli.ShowVersion(command.Root())
					return nil
				}),
			},
		},
	}
	explainMistakes(root)
	return root
}
