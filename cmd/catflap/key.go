package main

import (
	"context"
	"fmt"
	"os"
	"text/tabwriter"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry"
)

func keyCommand() *cli.Command {
	return &cli.Command{
		Name: "key", Usage: "create, list and revoke a server's keys", Flags: []cli.Flag{namespaceFlag()},
		Description: `Examples:
  catflap key create nekobot laptop --scope web.write
  catflap key create my-server ci --tool 'get_*' --expires 720h --rate 60
  catflap key revoke my-server ci`,
		Commands: []*cli.Command{
			{
				Name: "create", Usage: "make a key and print its secret, this once", ArgsUsage: "SERVER NAME", Action: createKey,
				Flags: []cli.Flag{
					&cli.StringSliceFlag{
						Name: "scope", Aliases: []string{"scopes"}, Usage: fmt.Sprintf("a `SCOPE` out of %s", model.KeyScopes),
						DefaultText: "tools.call", Sources: env("scope"),
					},
					&cli.StringSliceFlag{Name: "tool", Aliases: []string{"tools"}, Usage: "allow only tools that match `GLOB`", Sources: env("tool")},
					&cli.StringFlag{Name: "expires", Usage: "`WHEN` it ends: a date, an RFC 3339 time, or a duration such as 720h", Sources: env("expires")},
					&cli.IntFlag{Name: "rate", Usage: "most tool `CALLS` a minute", DefaultText: "no limit", Sources: env("rate")},
				},
			},
			{Name: "list", Usage: "list a server's keys", ArgsUsage: "SERVER", Action: listKeys},
			{Name: "revoke", Usage: "revoke a key for good", ArgsUsage: "SERVER NAME", Action: revokeKey},
		},
	}
}

func createKey(ctx context.Context, command *cli.Command) error {
	if err := wantArgs(command, 2, 2); err != nil {
		return err
	}
	server := command.Args().Get(0)
	key := registry.KeyDefinition{Name: command.Args().Get(1), Tools: command.StringSlice("tool"), RatePerMinute: command.Int("rate")}
	for _, scope := range command.StringSlice("scope") {
		key.Scopes = append(key.Scopes, model.Scope(scope))
	}
	if when := command.String("expires"); when != "" {
		if lifetime, err := time.ParseDuration(when); err == nil {
			key.ExpiresAt = model.Now().Add(lifetime)
		} else if err := key.ExpiresAt.UnmarshalText([]byte(when)); err != nil {
			return fmt.Errorf("--expires %w, or a duration such as 720h", err)
		}
	}
	created, err := run(ctx, command, registry.CreateKey{ServerRef: registry.ServerRef{Server: server}, KeyDefinition: key})
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "This key is shown only once. Its URL is /rnacos/mcp/%s/ followed by:\n", server)
	_, err = fmt.Println(created.Secret)
	return err
}

func listKeys(ctx context.Context, command *cli.Command) error {
	if err := wantArgs(command, 1, 1); err != nil {
		return err
	}
	list, err := run(ctx, command, registry.ListKeys{ServerRef: registry.ServerRef{Server: command.Args().First()}})
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tSTATE\tSCOPES\tTOOLS\tEXPIRES\tLAST USED")
	for _, key := range list.Keys {
		state := "active"
		if key.RevokedAt != 0 {
			state = "revoked"
		} else if key.Expired() {
			state = "expired"
		}
		if len(key.Tools) == 0 {
			key.Tools = model.Globs{"*"}
		}
		fmt.Fprintf(table, "%q\t%s\t%s\t%s\t%s\t%s\n", key.Name, state, key.Scopes, key.Tools, orNever(key.ExpiresAt), orNever(key.LastUsedAt))
	}
	return table.Flush()
}

func orNever(t model.Time) string {
	if t == 0 {
		return "never"
	}
	return t.Std().Format(time.RFC3339)
}

func revokeKey(ctx context.Context, command *cli.Command) error {
	if err := wantArgs(command, 2, 2); err != nil {
		return err
	}
	revoked, err := run(ctx, command, registry.RevokeKey{KeyRef: registry.KeyRef{Server: command.Args().Get(0), Key: command.Args().Get(1)}})
	if err != nil {
		return err
	}
	_, err = fmt.Printf("revoked %q\n", revoked.Key.Name)
	return err
}
