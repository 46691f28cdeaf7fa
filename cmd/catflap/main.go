// Catflap gives an AI agent one MCP URL for a team's HTTP APIs, its other MCP servers and the
// agent's own lasting state.
package main

import (
	"context"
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
	return "0.1.0-dev"
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal then ends the process at once.
	context.AfterFunc(ctx, stop)
	if err := rootCommand().Run(ctx, os.Args); err != nil {
		fmt.Fprintln(os.Stderr, "catflap:", err)
		os.Exit(1)
	}
}

func rootCommand() *cli.Command {
	root := &cli.Command{
		Name:  "catflap",
		Usage: "one MCP URL for your HTTP APIs, your other MCP servers and your agent's lasting state",
		Description: `Without a command, catflap serves.

Examples:
  catflap                                  serve on 127.0.0.1:8848
  catflap apply catflap.yaml               publish the servers that a file describes
  catflap key create my-server laptop      make a key for a client
  catflap call registry_list_servers       run any operation`,
		Version:               currentVersion(),
		EnableShellCompletion: true,
		Flags:                 append(commonFlags(), serveFlags()...),
		Action:                serve,
		Commands: []*cli.Command{
			serveCommand(),
			stdioCommand(),
			applyCommand(),
			exportCommand(),
			callCommand(),
			importCommand(),
			keyCommand(),
			userCommand(),
			backupCommand(),
			restoreCommand(),
			secretKeyCommand(),
			{
				Name: "version", Usage: "print the version",
				Action: func(context.Context, *cli.Command) error {
					_, err := fmt.Println("catflap", currentVersion())
					return err
				},
			},
		},
	}
	keepHelpOffStdout(root)
	return root
}

// keepHelpOffStdout makes a mistyped flag one line on stderr, since stdout is for results.
func keepHelpOffStdout(command *cli.Command) {
	command.OnUsageError = func(_ context.Context, command *cli.Command, err error, _ bool) error {
		return fmt.Errorf("%w; see %s --help", err, command.FullName())
	}
	for _, sub := range command.Commands {
		keepHelpOffStdout(sub)
	}
}
