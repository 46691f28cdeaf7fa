package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"

	"github.com/urfave/cli/v3"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/handlers"
	"github.com/catflap/catflap/handlers/budget"
	"github.com/catflap/catflap/handlers/site"
)

func serveFlags() []cli.Flag {
	return append([]cli.Flag{
		&cli.StringFlag{
			Name: "listen", Usage: "listen on `HOST:PORT`", Value: "127.0.0.1:8848", Sources: env("listen"),
		},
		&cli.StringFlag{
			Name: "public-url", Usage: "the `URL` that clients use", Sources: env("public-url"),
		},
		&cli.IntFlag{
			Name: "node-id", Usage: "this node's `NUMBER`", DefaultText: "the lowest free one",
			Sources: env("node-id", "RNACOS_RAFT_NODE_ID"),
		},
		&cli.StringFlag{
			Name: "node-address", Usage: "the `URL` at which other nodes reach this one", Sources: env("node-address"),
			DefaultText: "the listening address, or on 0.0.0.0 the one that PostgreSQL is reached from",
			Validator:   checkNodeAddress,
		},
		backupTokenFlag("open /rnacos/backup to this `TOKEN`"),
		&cli.BoolFlag{
			Name: "private-clients", Sources: env("private-clients"),
			Usage: "read OAuth clients' metadata documents from private addresses too",
		},
	}, httpsFlags()...)
}

func checkNodeAddress(address string) error {
	parsed, err := url.Parse(address)
	if err != nil || (parsed.Scheme != "http" && parsed.Scheme != "https") || parsed.Host == "" ||
		strings.TrimSuffix(address, "/") != parsed.Scheme+"://"+parsed.Host {
		return errors.New("it should look like http://10.0.0.5:8848")
	}
	return nil
}

func serveCommand() *cli.Command {
	return &cli.Command{
		Name: "serve", Usage: "serve MCP, the open API and the console (the default)", Flags: serveFlags(),
		Action: withArgs(0, 0, serve),
		Description: `Examples:
  catflap serve --listen 127.0.0.1:9000
  catflap serve --public-url https://example.com/gateway --trusted-proxy 127.0.0.1
  catflap serve --listen 0.0.0.0:443 --public-url https://mcp.example.com --acme`,
	}
}

func listenAddress(command *cli.Command) string {
	port := os.Getenv("RNACOS_HTTP_PORT")
	if port != "" && !command.IsSet("listen") {
		return net.JoinHostPort("127.0.0.1", port)
	}
	return command.String("listen")
}

func serve(ctx context.Context, command *cli.Command) error {
	if command.Int("node-id") < 0 {
		return errors.New("--node-id should be 1 or more")
	}
	proxies, err := site.ParseProxies(command.StringSlice("trusted-proxy"))
	if err != nil {
		return err
	}
	certificate, err := readHTTPS(command)
	if err != nil {
		return err
	}
	listener, at, err := listen(ctx, listenAddress(command), command.String("public-url"))
	if err != nil {
		return err
	}
	defer listener.Close()
	at.TLS = certificate != nil

	return withApp(ctx, command, func(app *handlers.App) error {
		if at.HiddenFrom(app.Store.Host()) && !command.IsSet("node-address") {
			app.Log.Warn("nodes on other machines cannot reach this one on loopback; if there are any, set " +
				"--listen or --node-address")
		}
		nodeAddress := cmp.Or(command.String("node-address"), at.URLAt(app.Store.Host()))
		handler, err := app.Handler(ctx, handlers.ServeConfig{
			Site: at, NodeID: command.Int("node-id"), NodeAddress: nodeAddress,
			BackupToken: command.String("backup-token"), PrivateClients: command.Bool("private-clients"),
		})
		if err != nil {
			return err
		}
		secure, err := certificate.start(ctx, app, nodeAddress)
		if err != nil {
			return err
		}
		recordPublicURL(ctx, app, command.String("public-url"))
		if err := writeClientConfig(ctx, app, at); err != nil {
			return err
		}
		if err := offerConsole(ctx, app, at); err != nil {
			return err
		}
		// An idle process would otherwise keep the garbage of start-up for minutes.
		debug.FreeOSMemory()
		go budget.WatchHeap(ctx, os.Getenv("GOMEMLIMIT") == "")
		note("Catflap %s is listening on %s, with its data in %s", app.Version, at.DirectURL(),
			placeOf(app.DataDir, app.DatabaseURL))
		return serveUntilDone(ctx, listener, secure, proxies.Resolve(handler), app.Log)
	})
}

// recordPublicURL does not stop the start: only the links that commands print depend on it.
func recordPublicURL(ctx context.Context, app *handlers.App, address string) {
	err := app.Store.Write(ctx, func(tx *db.Tx) error { return tx.SetPublicURL(strings.TrimRight(address, "/")) })
	if err != nil {
		app.Log.Warn("commands may print links without the public URL", "error", err)
	}
}

// listen binds first, so that the site knows the port even when it was given as 0.
func listen(ctx context.Context, address, publicURL string) (net.Listener, *site.Site, error) {
	if _, err := site.New(address, publicURL); err != nil {
		return nil, nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, nil, fmt.Errorf("%s is in use; stop what listens there, or choose another address with --listen",
			address)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("cannot listen on %s (change it with --listen): %w", address, err)
	}
	host, _, _ := net.SplitHostPort(address)
	at, err := site.New(net.JoinHostPort(host, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)), publicURL)
	return listener, at, err
}
