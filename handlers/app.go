// Package handlers joins the store, the operations and the doors, and holds the one route table.
package handlers

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/authorize"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/backend/keyring"
	"github.com/catflap/catflap/handlers/backend/upstream"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/chat"
	"github.com/catflap/catflap/handlers/connect"
	"github.com/catflap/catflap/handlers/imports"
	"github.com/catflap/catflap/handlers/meaning"
	"github.com/catflap/catflap/handlers/metrics"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/registry/apply"
	"github.com/catflap/catflap/handlers/system"
)

// Config is what every command needs to open an App.
type Config struct {
	DataDir string
	// DatabaseURL is empty for SQLite.
	DatabaseURL string
	Version     string
	Log         *slog.Logger
	// HTTPTimeout is for routes that set none.
	HTTPTimeout time.Duration
	// MaxCommands bounds the upstream processes that run at once. Zero means the default.
	MaxCommands int
}

// App is one process's Catflap: the data folder and every operation on it.
type App struct {
	Config
	Store   *db.Store
	Calls   *db.CallLog
	Ops     *op.Operations
	Catalog *catalog.Catalog
	Metrics *prometheus.Registry

	Accounts       *account.Service
	Archive        *system.Archive
	Authorizations *authorize.Service

	// Routes is set by Handler.
	Routes []Route

	keyring *keyring.Keyring
	meaning *meaning.Service
	closers []func() error
}

// Open opens the data folder. To serve MCP from it, call Catalog.Start or Handler next.
func Open(ctx context.Context, config Config) (_ *App, err error) {
	a := &App{Config: config, Metrics: prometheus.NewRegistry()}
	defer func() {
		if err != nil {
			_ = a.Close()
		}
	}()
	if a.Store, err = db.Open(ctx, db.Location{Dir: config.DataDir, URL: config.DatabaseURL}); err != nil {
		return nil, err
	}
	a.closers = append(a.closers, a.Store.Close)
	a.onClose(a.Store.KeepErasing(a.Log))

	if a.Calls, err = a.Store.OpenCallLog(ctx, a.Log); err != nil {
		return nil, err
	}
	a.closers = append(a.closers, a.Calls.Close)

	counters := metrics.New(a.Metrics, a.Store, a.Calls)
	a.Ops = op.NewOperations(op.NewGuard(a.Log, a.Calls.Record, counters.Record))

	backends := backend.NewClient(backend.Options{Timeout: config.HTTPTimeout, UserAgent: "catflap/" + config.Version})
	a.onClose(backends.Close)
	a.keyring = keyring.New(a.Store, backends, a.Log)
	backends.Keyring = a.keyring
	a.Ops.Guard.Connections = a.keyring
	a.onClose(a.keyring.Close)
	upstreams := upstream.NewPool(upstream.Options{
		HTTP: backends.Streaming(), Version: config.Version, MaxCommands: config.MaxCommands, Record: a.Calls.Record,
	})
	a.onClose(upstreams.Close)
	a.Catalog = catalog.New(a.Store, a.Ops, backends, upstreams, a.Log)
	a.onClose(a.Catalog.Close)
	a.meaning = meaning.New(a.Store, backends, a.Log)
	a.meaning.ToolTexts = a.Catalog.ToolTexts
	a.Catalog.Meaning = a.meaning
	a.onClose(a.meaning.Close)

	a.Accounts = account.New(a.Store)
	a.Accounts.Refresh = a.Catalog.Refresh
	a.Ops.Add(a.Accounts.Operations()...)
	a.Authorizations = authorize.New(a.Store, a.Catalog, backends)
	a.Ops.Add(a.Authorizations.Operations()...)
	a.Ops.Add(a.Accounts.SSOOperations(backends.HTTP())...)

	a.Ops.Add(agent.Operations(a.Store, a.meaning)...)
	a.Ops.Add(a.meaning.Operations()...)
	chats := chat.New(a.Store, a.Catalog, a.meaning, backends, a.Log)
	a.onClose(chats.Close)
	a.Ops.Add(chats.Operations()...)

	servers := &registry.Service{Store: a.Store, Catalog: a.Catalog, Backends: backends}
	a.Ops.Add(servers.Operations()...)
	a.Ops.Add(apply.Operations(servers)...)
	a.Ops.Add(servers.DiscoveryOperations()...)
	a.Ops.Add(servers.IssuerOperations()...)
	a.Ops.Add(servers.AccessOperations()...)
	a.Ops.Add(servers.ConnectionOperations()...)
	connections := &connect.Service{Service: servers, Keyring: a.keyring}
	a.Ops.Add(connections.Operations()...)
	importer := &imports.Service{Store: a.Store, Registry: servers}
	a.onClose(importer.Watch(ctx, a.Log))
	a.Ops.Add(importer.Operations()...)
	a.Ops.Add(system.Operations(a.Store, a.Calls, a.Ops)...)
	a.Archive = system.NewArchive(a.Store, a.Log)
	a.onClose(a.Archive.Close)
	a.Ops.Add(a.Archive.Operations()...)
	a.Metrics.MustRegister(metrics.State{a.Catalog.Gauges, a.Archive.Gauges, connections.Gauges, a.meaning.Gauges})
	if err := apply.SealStored(ctx, a.Store); err != nil {
		return nil, err
	}
	return a, servers.Seed(ctx)
}

func (a *App) onClose(stop func()) {
	a.closers = append(a.closers, func() error {
		stop()
		return nil
	})
}

// Close stops everything, in the reverse of the order in which it started.
func (a *App) Close() (err error) {
	for _, closer := range slices.Backward(a.closers) {
		err = errors.Join(err, closer())
	}
	a.closers = nil
	return err
}
