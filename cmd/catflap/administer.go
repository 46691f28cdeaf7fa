package main

import (
	"cmp"
	"context"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers"
	"github.com/catflap/catflap/handlers/op"
)

// followTime is twice the time that a server leaves between its looks at the registry.
const followTime = 500 * time.Millisecond

// administrator is whoever can open the data folder, in the namespace of the command's flag.
func administrator(command *cli.Command) *op.Caller {
	return op.Local(model.DoorCLI, command.String("namespace"))
}

// run opens the data folder and runs one operation as the administrator.
func run[S, Out any](ctx context.Context, command *cli.Command, input op.Input[S, Out]) (out Out, err error) {
	err = administer(ctx, command, func(app *handlers.App) error {
		out, err = op.Do(ctx, app.Ops, administrator(command), input)
		return err
	})
	return out, err
}

// administer is withApp for work that may change the registry. It lets running servers follow
// before it returns, so that the next line of a script can use a new key or tool.
func administer(ctx context.Context, command *cli.Command, fn func(*handlers.App) error) error {
	return withApp(ctx, command, func(app *handlers.App) error {
		before, err := db.Get(ctx, app.Store, (*db.Tx).CatalogTick)
		if err != nil {
			return err
		}
		if err := fn(app); err != nil {
			return err
		}
		// The work is done, so a failure to look must not hide its result.
		after, err := db.Get(ctx, app.Store, (*db.Tx).CatalogTick)
		if err == nil && after != before && runningServer(ctx, app) != "" {
			time.Sleep(followTime)
		}
		return nil
	})
}

// runningServer is the address at which clients reach a catflap serve on this data, or "" if none is known.
func runningServer(ctx context.Context, app *handlers.App) string {
	address, err := db.Get(ctx, app.Store, func(tx *db.Tx) (string, error) {
		nodes, err := tx.Nodes(model.Now().Add(-model.NodeLease))
		if err != nil || len(nodes) == 0 {
			return "", err
		}
		public, err := tx.PublicURL()
		return cmp.Or(public, nodes[0].Address), err
	})
	if err != nil {
		return ""
	}
	return address
}
