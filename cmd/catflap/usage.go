package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"
)

// explainMistakes makes a mistyped command line one line on stderr, with what would have been right.
func explainMistakes(root *cli.Command) {
	cli.ShowCommandHelp = showHelp
	_ = root.Walk(func(command *cli.Command) error { // It fails only if this function does.
		command.OnUsageError = explainFlag
		// "help" and "h" are then ordinary arguments, and the shell completes file names in their place.
		command.HideHelpCommand = len(command.Commands) == 0
		return nil
	})
}

// showHelp gets the first argument as its topic: beside --help, and when a group has no such command.
func showHelp(ctx context.Context, command *cli.Command, topic string) error {
	switch {
	case command.Command(topic) != nil:
		return cli.DefaultShowCommandHelp(ctx, command, topic)
	case len(command.Commands) > 0:
		return noSuchCommand(command, topic)
	case command.Name == "call":
		return describeOperation(ctx, command, topic)
	default:
		return cli.DefaultShowCommandHelp(ctx, command.Lineage()[1], command.Name)
	}
}

func explainFlag(_ context.Context, command *cli.Command, err error, _ bool) error {
	unknown, isUnknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	if !isUnknown {
		return fmt.Errorf("%w; see %s --help", err, command.FullName())
	}
	// The flag may be right for the command that was meant.
	mistyped := mistypedCommand(command)
	if mistyped != nil {
		return mistyped
	}
	var flags []string
	for _, flag := range slices.Concat(command.VisibleFlags(), command.VisiblePersistentFlags()) {
		flags = append(flags, "--"+flag.Names()[0])
	}
	return fmt.Errorf("there is no flag %q in %s, which has %s", unknown, command.FullName(), strings.Join(flags, ", "))
}

// mistypedCommand refuses an argument that stands where the name of a command belongs.
func mistypedCommand(command *cli.Command) error {
	root := command.Root()
	name := command.Args().First()
	switch {
	case name == "":
		return nil
	case len(command.Commands) > 0:
		return noSuchCommand(command, name)
	case command.Name != root.DefaultCommand || os.Args[1] == command.Name:
		return nil
	// The default command was not named, and got all that the root did not understand.
	case root.Command(name) != nil:
		return fmt.Errorf("flags go after the command; see %s %s --help", root.Name, name)
	default:
		return noSuchCommand(root, name)
	}
}

func noSuchCommand(group *cli.Command, name string) error {
	var names []string
	for _, command := range group.VisibleCommands() {
		names = append(names, command.Name)
	}
	return fmt.Errorf("there is no command %q in %s, which has %s", name, group.FullName(), strings.Join(names, ", "))
}

// withArgs is an action that refuses a command line with too few or too many arguments.
func withArgs(least, most int, action cli.ActionFunc) cli.ActionFunc {
	return func(ctx context.Context, command *cli.Command) error {
		count := command.NArg()
		if count < least || count > most {
			if err := mistypedCommand(command); err != nil {
				return err
			}
			return fmt.Errorf("usage: %s %s", command.FullName(), cmp.Or(command.ArgsUsage, "(it takes no arguments)"))
		}
		if err := refuseIdleFlags(command); err != nil {
			return err
		}
		if err := passNamespace(command); err != nil {
			return err
		}
		return action(ctx, command)
	}
}
