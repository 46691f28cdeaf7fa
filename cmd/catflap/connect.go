package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/catflap/catflap/handlers"
	"github.com/catflap/catflap/handlers/connect"
	"github.com/catflap/catflap/handlers/op"
)

func connectCommand() *cli.Command {
	return &cli.Command{
		Name: "connect", Usage: "give a person's or the team's credential for a connection", ArgsUsage: "NAME",
		Description: `It reads a token from standard input, or prints the link at which to sign in with OAuth.

Examples:
  catflap connect gitea --user alice < token.txt
  catflap connect notes
  catflap connect gitea --user alice --remove`,
		Flags: []cli.Flag{
			namespaceFlag(),
			&cli.StringFlag{Name: "user", Usage: "whose it is: a user's `NAME`, or none for the team", Sources: env("user")},
			&cli.BoolFlag{Name: "remove", Usage: "delete the credential instead", Sources: env("remove")},
			&cli.StringFlag{
				Name: "public-url", Usage: "the `URL` of the console, when behind a proxy", Sources: env("public-url"),
			},
		},
		Action: withArgs(1, 1, func(ctx context.Context, command *cli.Command) error {
			return administer(ctx, command, func(app *handlers.App) error { return connectOne(ctx, command, app) })
		}),
	}
}

func connectOne(ctx context.Context, command *cli.Command, app *handlers.App) error {
	caller := administrator(command)
	ref := connect.Ref{Name: command.Args().First(), User: command.String("user")}
	whose := cmp.Or(ref.User, "the team")
	status, err := op.Do(ctx, app.Ops, caller, connect.Get{Ref: ref})
	switch {
	case err != nil:
		return err
	case command.Bool("remove"):
		if _, err := op.Do(ctx, app.Ops, caller, connect.Disconnect{Ref: ref}); err != nil {
			return err
		}
		fmt.Printf("disconnected %s for %s\n", ref.Name, whose)
		return nil
	case status.OAuth:
		site := cmp.Or(command.String("public-url"), runningServer(ctx, app), "http://127.0.0.1:8848")
		path := connect.PagePath(status.Namespace, status.Name, "connect", ref.User)
		fmt.Printf("Open this link as %s to sign in:\n%s\n", cmp.Or(ref.User, "an administrator"),
			strings.TrimRight(site, "/")+path)
		return nil
	}
	token, err := readPassword(ctx, "Token: ")
	if err != nil {
		return err
	}
	if _, err := op.Do(ctx, app.Ops, caller, connect.SetToken{Ref: ref, Token: token}); err != nil {
		return err
	}
	fmt.Printf("connected %s for %s\n", ref.Name, whose)
	return nil
}
