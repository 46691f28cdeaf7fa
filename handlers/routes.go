package handlers

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/gorilla/mux"

	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/console"
	"github.com/catflap/catflap/handlers/rnacos"
	"github.com/catflap/catflap/handlers/site"
	"github.com/catflap/catflap/handlers/system"
)

// ServeConfig is what serving HTTP needs beyond the App.
type ServeConfig struct {
	Site *site.Site
	// NodeID is 0 to take the lowest free one.
	NodeID int
	// NodeAddress is the URL at which other nodes reach this one, or "" to work it out.
	NodeAddress string
	BackupToken string
	// PrivateClients lets OAuth clients publish their metadata documents at private addresses.
	PrivateClients bool
}

// Route is one row of the route table.
type Route struct {
	Method  string
	Path    string
	Handler http.HandlerFunc
}

// Handler starts the catalog and the doors, and returns their router. Cancelling ctx begins the
// shutdown: streams end, and calls in flight go on.
func (a *App) Handler(ctx context.Context, config ServeConfig) (http.Handler, error) {
	a.keyring.SetSite(config.Site.URL())
	if err := a.Catalog.Start(ctx); err != nil {
		return nil, err
	}

	system.WarnOfUnreadableSecrets(ctx, a.Store, a.Log)
	backups, err := system.NewBackups(ctx, a.Store, a.Log, config.BackupToken)
	if err != nil {
		return nil, err
	}
	a.Archive.FollowSchedule()
	api := &rnacos.Door{
		Site: config.Site, Store: a.Store, Ops: a.Ops, Catalog: a.Catalog,
		Backups: backups, Metrics: a.Metrics, Log: a.Log,
	}
	gateway := a.gateway(ctx, config.Site)
	nodeAddress := cmp.Or(config.NodeAddress, config.Site.URLAt(a.Store.Host()))
	if err := gateway.Join(ctx, config.NodeID, nodeAddress); err != nil {
		return nil, err
	}

	// The router tries these in order, so the busiest come first.
	a.Routes = []Route{
		// The first row keeps the reserved name "sse" from being read as a server's.
		{http.MethodPost, "/rnacos/mcp/sse/{serverKey}", gateway.SSE},
		{http.MethodPost, "/rnacos/mcp/{serverKey}/{authKey}", gateway.Streamable},
		{http.MethodPost, "/rnacos/mcp/{serverKey}", gateway.Streamable},
		{http.MethodPost, "/rnacos/mcp/sse/messages/{nodeId}/{serverKey}/{sessionId}", gateway.SSEMessage},
		{http.MethodPost, "/rnacos/mcp/sse/{serverKey}/{authKey}", gateway.SSE},
		{http.MethodGet, "/rnacos/mcp/sse/{serverKey}/{authKey}", gateway.SSE},
		{http.MethodGet, "/rnacos/mcp/sse/{serverKey}", gateway.SSE},
		{http.MethodGet, "/rnacos/mcp/{serverKey}/{authKey}", gateway.Streamable},
		{http.MethodGet, "/rnacos/mcp/{serverKey}", gateway.Streamable},
		{http.MethodDelete, "/rnacos/mcp/{serverKey}/{authKey}", gateway.Streamable},
		{http.MethodDelete, "/rnacos/mcp/{serverKey}", gateway.Streamable},
		{http.MethodPost, "/rnacos/mcp/{serverKey}/{authKey}/mcp", gateway.Streamable},
		{http.MethodGet, "/rnacos/mcp/{serverKey}/{authKey}/mcp", gateway.Streamable},
		{http.MethodDelete, "/rnacos/mcp/{serverKey}/{authKey}/mcp", gateway.Streamable},

		{http.MethodGet, "/rnacos/v1/mcp/server/list", api.ListServers},
		{http.MethodGet, "/rnacos/v1/mcp/toolspec/list", api.ListToolSpecs},
		{http.MethodPost, rnacos.ApplyPath, api.Apply},
		{http.MethodGet, rnacos.ExportPath, api.Export},
		{http.MethodGet, "/rnacos/health", api.ServeHealth},
		{http.MethodHead, "/rnacos/health", api.ServeHealth},
		{http.MethodGet, "/rnacos/metrics", api.ServeMetrics},
		// In r-nacos 0.8.5 a page hides the two paths above, so its users' probes and scrapers ask for these.
		{http.MethodGet, "/health", api.ServeHealth},
		{http.MethodGet, "/metrics", api.ServeMetrics},
		{http.MethodGet, "/rnacos/backup", api.ServeBackup},
	}
	a.Routes = append(a.Routes, a.oauthRoutes(config, gateway)...)

	router := mux.NewRouter().SkipClean(true)
	for _, route := range a.Routes {
		router.Handle(route.Path, route.Handler).Methods(route.Method)
	}
	// Every other path is the console's, which has a table of its own.
	router.NotFoundHandler = gateway.GuideStrays(console.New(console.Config{
		Operations: a.Ops, Accounts: a.Accounts, Site: config.Site, Log: a.Log, Derive: a.Store.Vault().Derive,
		Catalog: a.Catalog, DataDir: a.DataDir, LostKey: a.Store.Vault().Lost(),
	}))
	return normalizePath(config.Site, config.Site.ForAllowedPages(catalog.ServersPath, router)), nil
}

// normalizePath drops a trailing slash, and the public URL's path where a proxy has left it on.
func normalizePath(at *site.Site, next http.Handler) http.Handler {
	escapedBase := at.BasePath()
	base, _ := url.PathUnescape(escapedBase) // Site has escaped it.
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		path := strings.TrimSuffix(r.URL.Path, "/")
		rest, ok := strings.CutPrefix(path, base)
		if ok && (rest == "" || rest[0] == '/') {
			path = rest
		}
		if path == "" {
			path = "/"
		}
		if path != r.URL.Path {
			r.URL.Path = path
			r.URL.RawPath = strings.TrimPrefix(strings.TrimSuffix(r.URL.RawPath, "/"), escapedBase)
		}
		next.ServeHTTP(w, r)
	})
}
