package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers"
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
	} else if err != nil {
		return err
	}

	type server struct {
		Type string `json:"type"`
		URL  string `json:"url"`
	}
	config, err := json.Marshal(struct {
		Servers map[string]server `json:"mcpServers"`
	}{map[string]server{
		registry.DefaultServer: {"http", at.URL() + "/rnacos/mcp/" + registry.DefaultServer + "/" + created.Secret},
	}}, jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	path := filepath.Join(app.DataDir, "mcp.json")
	if err := os.WriteFile(path, append(config, '\n'), 0o600); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "A configuration for your MCP client is in %s\n", path)
	return nil
}
