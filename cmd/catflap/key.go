package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
)

func keyCommand() *cli.Command {
	return &cli.Command{
		Name: "key", Usage: "create, list and revoke a server's keys", Flags: []cli.Flag{namespaceFlag()},
		Description: `Examples:
  catflap key create my-server ci
  catflap key list my-server
  catflap key revoke my-server ci`,
		Commands: []*cli.Command{
			{
				Name: "create", Usage: "make a key and print its secret, this once", ArgsUsage: "SERVER NAME",
				Action: withArgs(2, 2, createKey),
				Description: `Examples:
  catflap key create nekobot laptop --scope web.write
  catflap key create my-server ci --tool 'get_*' --expires 30d --rate 60
  catflap key create my-server agent --tool '!*Delete*'
  catflap key create my-server reader --read-only
  catflap key create team laptop --user alice`,
				Flags: []cli.Flag{
					&cli.StringFlag{
						Name: "user", Sources: env("user"),
						Usage: "act as `USER`: never more than they may do, and all of that without --scope",
					},
					&cli.StringSliceFlag{
						Name: "scope", Aliases: []string{"scopes"}, Usage: fmt.Sprintf("a `SCOPE` out of %s",
							model.KeyScopes),
						DefaultText: "tools.call", Sources: env("scope"),
					},
					&cli.StringSliceFlag{
						Name: "tool", Aliases: []string{"tools"}, Sources: env("tool"),
						Usage: "allow only tools that match `GLOB`; '!GLOB' denies, and a denial wins",
					},
					&cli.BoolFlag{
						Name: "read-only", Usage: "allow only tools annotated read-only", Sources: env("read-only"),
					},
					&cli.StringFlag{
						Name: "expires", Usage: "`WHEN` it ends: a date, an RFC 3339 time, or a duration such as " +
							"12h or 30d", Sources: env("expires"),
					},
					&cli.IntFlag{
						Name: "rate", Usage: "most tool `CALLS` a minute", DefaultText: "no limit",
						Sources: env("rate"),
					},
				},
			},
			{
				Name: "list", Usage: "list a server's keys", ArgsUsage: "SERVER", Action: withArgs(1, 1, listKeys),
				Description: "Example:\n  catflap key list nekobot",
			},
			{
				Name: "revoke", Usage: "revoke a key for good", ArgsUsage: "SERVER NAME", Action: withArgs(2, 2,
					revokeKey),
				Description: "Examples:\n  catflap key revoke nekobot laptop\n  catflap key revoke team alice/laptop",
			},
		},
	}
}

func createKey(ctx context.Context, command *cli.Command) error {
	server := registry.ServerRef{Server: command.Args().Get(0)}
	key := registry.KeyDefinition{
		User: command.String("user"),
		Name: command.Args().Get(1), Tools: command.StringSlice("tool"), RatePerMinute: command.Int("rate"),
		ReadOnly: command.Bool("read-only"),
	}
	for _, scope := range command.StringSlice("scope") {
		key.Scopes = append(key.Scopes, model.Scope(scope))
	}
	var err error
	key.ExpiresAt, err = parseExpiry(command.String("expires"))
	if err != nil {
		return err
	}
	var secret string
	err = administer(ctx, command, func(app *handlers.App) error {
		detail, err := op.Do(ctx, app.Ops, administrator(command), registry.GetServer{ServerRef: server})
		if err != nil {
			return err
		}
		created, err := op.Do(ctx, app.Ops, administrator(command), registry.CreateKey{
			ServerRef: server, KeyDefinition: key,
		})
		if err != nil {
			return err
		}
		secret = created.Secret
		for _, warning := range created.Warnings {
			note("Warning: %s.", warning)
		}
		noteUselessKey(created.Key, detail.Tools)
		address := runningServer(ctx, app)
		if address == "" {
			note("No catflap serve is running on the data in %s.", placeOf(app.DataDir, app.DatabaseURL))
		}
		note("This key is shown only once. Its URL is %s followed by:", keyURL(address, server.Server, ""))
		return nil
	})
	if secret != "" { // It exists, even if closing the data failed.
		_, printErr := fmt.Println(secret)
		err = errors.Join(err, printErr)
	}
	return err
}

func keyURL(base, server, secret string) string { return base + "/rnacos/mcp/" + server + "/" + secret }

func parseExpiry(when string) (expiry model.Time, err error) {
	if when == "" {
		return 0, nil
	}
	days, err := strconv.ParseUint(strings.TrimSuffix(when, "d"), 10, 16)
	if err == nil && strings.HasSuffix(when, "d") {
		return model.Now().AddDays(int(days)), nil
	}
	lifetime, err := time.ParseDuration(when)
	if err == nil {
		return model.Now().Add(lifetime), nil
	}
	if err := expiry.UnmarshalText([]byte(when)); err != nil {
		return 0, fmt.Errorf("--expires %w, or a duration such as 12h or 30d", err)
	}
	return expiry, nil
}

// noteUselessKey explains the empty tool list that a client would otherwise be the first to show.
func noteUselessKey(key model.Key, tools []registry.ToolState) {
	var inventory catalog.Inventory
	for _, tool := range tools {
		inventory.Tools = append(inventory.Tools, tool.Info)
	}
	needed := inventory.ScopesIfUseless(&key)
	if needed == nil {
		return
	}
	note("This key may call none of the server's tools. They need a --scope out of %s, "+
		"and must pass any --tool and --read-only.", needed)
}

func listKeys(ctx context.Context, command *cli.Command) error {
	list, err := run(ctx, command, registry.ListKeys{ServerRef: registry.ServerRef{Server: command.Args().First()}})
	if err != nil {
		return err
	}
	table := newTable()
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
		tools := fmt.Sprint(key.Tools)
		if key.ReadOnly {
			tools += " read-only"
		}
		scopes := fmt.Sprint(key.Scopes)
		if key.UserID != "" && len(key.Scopes) == 0 {
			scopes = "the user's"
		}
		fmt.Fprintf(table, "%q\t%s\t%s\t%s\t%s\t%s\n", key.Label(), state, scopes, tools, orNever(key.ExpiresAt),
			orNever(key.LastUsedAt))
	}
	err = table.Flush()
	for _, name := range slices.Sorted(maps.Keys(list.Unmatched)) {
		note("Warning: in key %q, %s.", name, strings.Join(list.Unmatched[name].Warnings, "; "))
	}
	return err
}

func revokeKey(ctx context.Context, command *cli.Command) error {
	revoked, err := run(ctx, command, registry.RevokeKey{
		KeyRef: registry.KeyRef{Server: command.Args().Get(0), Key: command.Args().Get(1)},
	})
	if err != nil {
		return err
	}
	_, err = fmt.Printf("revoked %q\n", revoked.Key.Label())
	return err
}
