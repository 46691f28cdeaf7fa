package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/site"
)

// writeClientConfig gives the first serve's user a file to paste into an MCP client.
func writeClientConfig(ctx context.Context, app *handlers.App, at *site.Site) error {
	first := false
	err := app.Store.Once(ctx, "client_config", func(*db.Tx) error {
		first = true
		return nil
	})
	if err != nil || !first {
		return err
	}
	created, err := op.Do(ctx, app.Ops, op.Local(model.DoorSystem, ""), registry.CreateKey{
		ServerRef:     registry.ServerRef{Server: registry.DefaultServer},
		KeyDefinition: registry.KeyDefinition{Name: "mcp.json", Scopes: model.Scopes{model.ToolsCall, model.WebWrite}},
	})
	if model.CodeOf(err) == model.NotFound {
		return nil // The server was deleted before it was ever served.
	}
	if err != nil {
		return err
	}

	type server struct {
		Type string `json:"type"`
		URL  string `json:"url"`
	}
	config, err := json.Marshal(struct {
		Servers map[string]server `json:"mcpServers"`
	}{map[string]server{
		registry.DefaultServer: {"http", keyURL(at.URL(), registry.DefaultServer, created.Secret)},
	}}, jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	path := filepath.Join(app.DataDir, "mcp.json")
	if err := os.WriteFile(path, append(config, '\n'), 0o600); err != nil {
		return err
	}
	note("A configuration for your MCP client is in %s", path)
	return nil
}

// offerConsole says how to get into the console. While there is no administrator, it makes one
// from r-nacos's variables, or else a set-up link.
func offerConsole(ctx context.Context, app *handlers.App, at *site.Site) error {
	needsSetup, err := app.Accounts.NeedsSetup(ctx)
	if err != nil {
		return err
	}
	system := op.Local(model.DoorSystem, "")
	name := os.Getenv("RNACOS_INIT_ADMIN_USERNAME")
	password := os.Getenv("RNACOS_INIT_ADMIN_PASSWORD")
	switch {
	case !needsSetup:
	case password != "":
		_, err := op.Do(ctx, app.Ops, system, account.CreateUser{
			Name: cmp.Or(name, "admin"), Password: password, Role: model.Administrator,
		})
		// Another node that started at the same moment may have been first.
		stillNeeded, _ := app.Accounts.NeedsSetup(ctx)
		if err != nil && stillNeeded {
			return fmt.Errorf("cannot create the administrator from RNACOS_INIT_ADMIN_USERNAME and "+
				"RNACOS_INIT_ADMIN_PASSWORD: %w", err)
		}
	default:
		link, err := op.Do(ctx, app.Ops, system, account.CreateSetupLink{})
		if err == nil {
			note("To create the console's administrator, open this link within %.0f minutes:\n  %s",
				account.SetupLinkLifetime.Minutes(), at.URL()+link.Path)
		}
		if model.CodeOf(err) != model.Conflict {
			return err
		}
	}
	note("The console is at %s/", at.URL())
	return nil
}
