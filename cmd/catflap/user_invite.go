package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/op"
)

func inviteUserCommand() *cli.Command {
	return &cli.Command{
		Name: "invite", Usage: "print a link with which one person makes their own account", ArgsUsage: "[NAME]",
		Description: `Without NAME, they choose one.

Examples:
  catflap user invite --group eng
  catflap user invite carol --role editor --days 2`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "role", Usage: roleHelp, Value: string(model.Member), Sources: env("role")},
			&cli.StringSliceFlag{Name: "group", Usage: "a `GROUP` to put them in", Sources: env("group")},
			&cli.IntFlag{Name: "days", Usage: "how many `DAYS` the link works", Value: 7, Sources: env("days")},
			&cli.StringFlag{
				Name: "public-url", Usage: "the `URL` at which people reach the console", Sources: env("public-url"),
				DefaultText: "that of the running server",
			},
		},
		Action: withArgs(0, 1, inviteUser),
	}
}

func inviteUser(ctx context.Context, command *cli.Command) error {
	return withApp(ctx, command, func(app *handlers.App) error {
		invited, err := op.Do(ctx, app.Ops, administrator(command), account.Invite{
			Name: command.Args().First(), Role: model.Role(command.String("role")),
			Groups: command.StringSlice("group"), Days: command.Int("days"),
		})
		if err != nil {
			return err
		}
		invitation := invited.Invitation
		note("This link makes one account (%s), until %s. It is shown only once.",
			roleAndGroups(invitation.Role, invitation.Groups), invitation.ExpiresAt)
		address := strings.TrimSuffix(command.String("public-url"), "/")
		if address == "" {
			address = runningServer(ctx, app)
		}
		if address == "" {
			note("No catflap serve is running on this data. Put the console's address before the link.")
		}
		_, err = fmt.Println(address + invited.Path)
		return err
	})
}
