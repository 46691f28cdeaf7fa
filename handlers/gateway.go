package handlers

import (
	"context"
	"io"

	"github.com/catflap/catflap/handlers/mcp"
	"github.com/catflap/catflap/handlers/site"
)

// Stdio serves one server's MCP to one client, until its input or ctx ends.
func (a *App) Stdio(ctx context.Context, server string, in io.Reader, out io.Writer) error {
	if err := a.Catalog.Start(ctx); err != nil {
		return err
	}
	return a.gateway(ctx, nil).Stdio(ctx, server, in, out)
}

func (a *App) gateway(ctx context.Context, at *site.Site) *mcp.Gateway {
	a.meaning.Start()
	gateway := mcp.New(ctx, mcp.Config{
		Store: a.Store, Catalog: a.Catalog, Guard: a.Ops.Guard, Site: at,
		Metrics: a.Metrics, Log: a.Log, Version: a.Version,
	})
	a.onClose(gateway.Close)
	return gateway
}
