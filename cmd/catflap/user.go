package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/op"
)

const roleHelp = "`ROLE`: member, viewer, editor or administrator"

func userCommand() *cli.Command {
	const passwordHelp = "A password is asked for, or read from the first line of standard input.\n\n"
	return &cli.Command{
		Name: "user", Usage: "list, add, invite, change, disable and delete users, and reset passwords",
		Description: passwordHelp + `Examples:
  catflap user add alice --role member --group eng
  catflap user update alice --join ops --leave eng
  catflap user reset-password alice < password.txt`,
		Commands: []*cli.Command{
			{
				Name: "list", Usage: "list the users", Description: "Example:\n  catflap user list",
				Action: withArgs(0, 0, listUsers),
			},
			{
				Name: "add", Usage: "add a user", ArgsUsage: "NAME",
				Description: passwordHelp + "Example:\n  catflap user add alice --role member --group eng",
				Flags: []cli.Flag{
					&cli.StringFlag{
						Name: "role", Usage: roleHelp, Value: "viewer",
						Sources: env("role"),
					},
					&cli.StringSliceFlag{Name: "group", Usage: "a `GROUP` to put them in", Sources: env("group")},
				},
				Action: userAction("added",
					func(ctx context.Context, command *cli.Command, name string) (userInput, error) {
						password, err := readNewPassword(ctx)
						return account.CreateUser{
							Name: name, Password: password, Role: model.Role(command.String("role")),
							Groups: command.StringSlice("group"),
						}, err
					}),
			},
			inviteUserCommand(),
			updateUserCommand(),
			disableUserCommand("disable", "stop a user's sign-ins, keys and tokens, and keep their data", true),
			disableUserCommand("enable", "let a disabled user in again", false),
			{
				Name: "reset-password", Usage: "give a user a new password, and sign them out", ArgsUsage: "NAME",
				Description: passwordHelp + "Example:\n  catflap user reset-password alice < password.txt",
				Action: userAction("reset the password of",
					func(ctx context.Context, _ *cli.Command, name string) (userInput, error) {
						password, err := readNewPassword(ctx)
						return account.ResetPassword{Name: name, Password: password}, err
					}),
			},
			{
				Name: "delete", Usage: "delete a user", ArgsUsage: "NAME",
				Description: "Example:\n  catflap user delete alice --private-data delete",
				Flags: []cli.Flag{&cli.StringFlag{
					Name: "private-data", Sources: env("private-data"),
					Usage: "the `FATE` of their private memories and chats, if they have any: delete or share",
				}},
				Action: userAction("deleted", func(_ context.Context, c *cli.Command, name string) (userInput, error) {
					return account.DeleteUser{Name: name, PrivateData: account.Bequest(c.String("private-data"))}, nil
				}),
			},
		},
	}
}

type userInput = op.Input[*account.Service, model.User]

// userAction runs an operation on the user whom the command line names.
func userAction(
	did string, prepare func(ctx context.Context, command *cli.Command, name string) (userInput, error),
) cli.ActionFunc {
	return withArgs(1, 1, func(ctx context.Context, command *cli.Command) error {
		input, err := prepare(ctx, command, command.Args().First())
		if err != nil {
			return err
		}
		user, err := run(ctx, command, input)
		if err != nil {
			return blameFlag(command, err)
		}
		_, err = fmt.Printf("%s %s (%s)\n", did, user.Name, roleAndGroups(user.Role, user.Groups))
		return err
	})
}

// blameFlag names a refused field as the user types it: --private-data for privateData.
func blameFlag(command *cli.Command, err error) error {
	coded, ok := errors.AsType[*model.Error](err)
	if !ok {
		return err
	}
	for _, flag := range command.Flags {
		name := flag.Names()[0]
		if strings.EqualFold(strings.ReplaceAll(name, "-", ""), coded.Field) {
			return model.NewError(coded.Code, "--"+name, coded.Reason)
		}
	}
	return err
}

func listUsers(ctx context.Context, command *cli.Command) error {
	list, err := run(ctx, command, account.ListUsers{Limit: math.MaxInt32})
	if err != nil {
		return err
	}
	table := newTable()
	fmt.Fprintln(table, "NAME\tROLE\tGROUPS\tLAST SIGN-IN")
	for _, user := range list.Users {
		role := string(user.Role)
		if user.Disabled {
			role += " (disabled)"
		}
		groups := cmp.Or(strings.Join(user.Groups, ","), "-")
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", user.Name, role, groups, orNever(user.LastSignInAt))
	}
	return table.Flush()
}
