// Package mcp is the door for MCP clients: one dispatcher under Streamable HTTP, old SSE and stdio.
package mcp

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/time/rate"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/site"
)

// Config is what a Gateway works with.
type Config struct {
	Store   *db.Store
	Catalog *catalog.Catalog
	Guard   *op.Guard
	// Site is needed for the HTTP transports only.
	Site    *site.Site
	Metrics prometheus.Registerer
	Log     *slog.Logger
	Version string
}

// Gateway serves every server of a catalog.
type Gateway struct {
	Config
	signer         *signer
	nodes          *nodes
	bodies         *bodies
	calls          *calls
	listeners      *listeners
	states         *sessionStates
	ended          endedSessions
	clientRequests clientRequests
	// sseSessions holds the open sessions of the old SSE transport, by id.
	sseSessions sync.Map
	// refusalLog keeps strangers from filling the log.
	refusalLog rate.Sometimes
	// closing ends when the shutdown begins.
	closing context.Context
	close   context.CancelFunc
}

// New makes a Gateway that follows the catalog. When ctx ends so does every stream, which an HTTP
// server's Shutdown would otherwise wait for; calls that are running may finish.
func New(ctx context.Context, config Config) *Gateway {
	streams := prometheus.NewGaugeVec(prometheus.GaugeOpts{
		Name: "catflap_streams", Help: "Open MCP streams that wait for notices.",
	}, []string{"transport"})
	config.Metrics.MustRegister(streams)
	g := &Gateway{
		Config: config, signer: newSigner(config.Store.Vault().Derive("mcp session")),
		nodes: newNodes(config.Store, config.Log), calls: newCalls(), listeners: newListeners(streams),
		states: newSessionStates(), bodies: newBodies(), refusalLog: rate.Sometimes{Interval: time.Second},
	}
	g.closing, g.close = context.WithCancel(ctx)
	config.Catalog.Watch(g.listeners.serverChanged)
	config.Catalog.WatchAnnouncements(g.listeners.announced)
	return g
}

// Close ends every stream and frees the node id.
func (g *Gateway) Close() {
	g.close()
	g.nodes.leave()
}
