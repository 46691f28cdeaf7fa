package main

import (
	"context"
	"errors"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
)

func updateUserCommand() *cli.Command {
	return &cli.Command{
		Name: "update", Usage: "change a user's role or groups", ArgsUsage: "NAME",
		Description: `Examples:
  catflap user update alice --role editor
  catflap user update alice --join ops --leave eng`,
		// No variables: a CATFLAP_ROLE that is meant for new users must not change an existing one's role.
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "role", Usage: roleHelp},
			&cli.StringSliceFlag{Name: "join", Usage: "a `GROUP` to put them in"},
			&cli.StringSliceFlag{Name: "leave", Usage: "a `GROUP` to take them out of"},
		},
		Action: userAction("updated", func(_ context.Context, command *cli.Command, name string) (userInput, error) {
			in := account.UpdateUser{
				Name: name, Role: model.Role(command.String("role")),
				Join: command.StringSlice("join"), Leave: command.StringSlice("leave"),
			}
			if in.Role == "" && len(in.Join)+len(in.Leave) == 0 {
				return nil, errors.New("give --role, --join or --leave")
			}
			return in, nil
		}),
	}
}

func disableUserCommand(verb, usage string, disabled bool) *cli.Command {
	return &cli.Command{
		Name: verb, Usage: usage, ArgsUsage: "NAME", Description: "Example:\n  catflap user " + verb + " alice",
		Action: userAction(verb+"d", func(_ context.Context, _ *cli.Command, name string) (userInput, error) {
			return account.UpdateUser{Name: name, Disabled: &disabled}, nil
		}),
	}
}

func roleAndGroups(role model.Role, groups []string) string {
	if len(groups) == 0 {
		return string(role)
	}
	return string(role) + ", in " + strings.Join(groups, ", ")
}
