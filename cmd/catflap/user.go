package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"text/tabwriter"

	"github.com/urfave/cli/v3"
	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/site"
)

func userCommand() *cli.Command {
	return &cli.Command{
		Name: "user", Usage: "list, add and delete the console's users, and reset passwords",
		Description: `A password is asked for, or read from the first line of standard input.

Examples:
  catflap user add alice --role editor
  catflap user reset-password admin < password.txt`,
		Commands: []*cli.Command{
			{Name: "list", Usage: "list the users", Action: listUsers},
			{
				Name: "add", Usage: "add a user", ArgsUsage: "NAME",
				Flags: []cli.Flag{
					&cli.StringFlag{Name: "role", Usage: "`ROLE`: viewer, editor or administrator", Value: "viewer", Sources: env("role")},
				},
				Action: userAction("added", func(command *cli.Command, name string) (userInput, error) {
					password, err := readNewPassword()
					return account.CreateUser{Name: name, Password: password, Role: model.Role(command.String("role"))}, err
				}),
			},
			{
				Name: "reset-password", Usage: "give a user a new password, and sign them out", ArgsUsage: "NAME",
				Action: userAction("reset the password of", func(_ *cli.Command, name string) (userInput, error) {
					password, err := readNewPassword()
					return account.ResetPassword{Name: name, Password: password}, err
				}),
			},
			{
				Name: "delete", Usage: "delete a user", ArgsUsage: "NAME",
				Action: userAction("deleted", func(_ *cli.Command, name string) (userInput, error) {
					return account.DeleteUser{Name: name}, nil
				}),
			},
		},
	}
}

type userInput = op.Input[*account.Service, model.User]

// userAction runs an operation on the user whom the command line names.
func userAction(did string, prepare func(command *cli.Command, name string) (userInput, error)) cli.ActionFunc {
	return func(ctx context.Context, command *cli.Command) error {
		if err := wantArgs(command, 1, 1); err != nil {
			return err
		}
		input, err := prepare(command, command.Args().First())
		if err != nil {
			return err
		}
		user, err := run(ctx, command, input)
		if err != nil {
			return err
		}
		_, err = fmt.Printf("%s %s (%s)\n", did, user.Name, user.Role)
		return err
	}
}

func listUsers(ctx context.Context, command *cli.Command) error {
	if err := wantArgs(command, 0, 0); err != nil {
		return err
	}
	list, err := run(ctx, command, account.ListUsers{Limit: math.MaxInt32})
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tROLE\tLAST SIGN-IN")
	for _, user := range list.Users {
		fmt.Fprintf(table, "%s\t%s\t%s\n", user.Name, user.Role, orNever(user.LastSignInAt))
	}
	return table.Flush()
}

func readNewPassword() (string, error) {
	stdin := int(os.Stdin.Fd())
	if !term.IsTerminal(stdin) {
		// A byte order mark, which Windows tools write, would make a password that nobody can type.
		lines := bufio.NewScanner(transform.NewReader(os.Stdin, unicode.BOMOverride(transform.Nop)))
		lines.Scan()
		return lines.Text(), lines.Err()
	}
	var typed [2]string
	for i, prompt := range []string{"New password: ", "Repeat it: "} {
		fmt.Fprint(os.Stderr, prompt)
		line, err := term.ReadPassword(stdin)
		fmt.Fprintln(os.Stderr)
		if err != nil {
			return "", err
		}
		typed[i] = string(line)
	}
	if typed[0] != typed[1] {
		return "", errors.New("the two passwords differ; nothing was changed")
	}
	return typed[0], nil
}

// offerConsole says how to get into the console. While there is no administrator, it makes one
// from r-nacos's variables, or else a set-up link.
func offerConsole(ctx context.Context, app *handlers.App, at *site.Site) error {
	needsSetup, err := app.Accounts.NeedsSetup(ctx)
	if err != nil {
		return err
	}
	system := op.Local(model.DoorSystem, "")
	name, password := os.Getenv("RNACOS_INIT_ADMIN_USERNAME"), os.Getenv("RNACOS_INIT_ADMIN_PASSWORD")
	switch {
	case !needsSetup:
	case password != "":
		_, err := op.Do(ctx, app.Ops, system, account.CreateUser{Name: cmp.Or(name, "admin"), Password: password, Role: model.Administrator})
		// Another node that started at the same moment may have been first.
		if stillNeeded, _ := app.Accounts.NeedsSetup(ctx); err != nil && stillNeeded {
			return fmt.Errorf("cannot create the administrator from RNACOS_INIT_ADMIN_USERNAME and RNACOS_INIT_ADMIN_PASSWORD: %w", err)
		}
	default:
		link, err := op.Do(ctx, app.Ops, system, account.CreateSetupLink{})
		if err == nil {
			fmt.Fprintf(os.Stderr, "To create the console's administrator, open this link within %.0f minutes:\n  %s\n",
				account.SetupLinkLifetime.Minutes(), at.URL()+link.Path)
		}
		if model.CodeOf(err) != model.Conflict {
			return err
		}
	}
	fmt.Fprintf(os.Stderr, "The console is at %s/\n", at.URL())
	return nil
}
