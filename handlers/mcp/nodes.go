package mcp

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/certs"
)

const (
	lease          = model.NodeLease
	heartbeatEvery = lease / 3
)

// nodes holds this process's node id, and reaches the other processes that serve the same data.
type nodes struct {
	store *db.Store
	log   *slog.Logger
	// transport takes no proxy from the environment, because what it carries holds keys.
	transport *http.Transport
	id        atomic.Int64
	// leave frees the id. It does nothing before Join, or a second time.
	leave func()
}

func newNodes(store *db.Store, log *slog.Logger) *nodes {
	return &nodes{
		store: store, log: log, leave: func() {},
		transport: &http.Transport{
			MaxIdleConnsPerHost: 32, IdleConnTimeout: lease,
			DialTLSContext: certs.NodeDialer(store.Vault(), forwardTimeout),
		},
	}
}

func (n *nodes) self() int { return int(n.id.Load()) }

// Join takes a node id, the lowest free one when id is 0, and holds it until Close. Other nodes
// reach this one at address. Call it once, after the port is bound and before serving.
func (g *Gateway) Join(ctx context.Context, id int, address string) error {
	if id < 0 || id > maxNodeID {
		return model.Invalid("--node-id", "mcp.node_id_range", "should be between 1 and %d", maxNodeID)
	}
	n := g.nodes
	id, err := n.claim(ctx, id, address)
	if err != nil {
		return err
	}
	n.id.Store(int64(id))

	var beating sync.WaitGroup
	beating.Go(func() { n.heartbeat(g.closing, address) })
	n.leave = sync.OnceFunc(func() {
		beating.Wait()
		n.transport.CloseIdleConnections()
		err := n.store.Write(context.Background(), func(tx *db.Tx) error { return tx.RemoveNode(address) })
		if err != nil {
			n.log.Warn("the node id stays taken until its lease ends", "node", id, "cause", err)
		}
	})
	return nil
}

const maxNodeID = 1<<31 - 1

// claim counts an id as free when its holder has this address: that process is gone, or it
// would still hold the port. So a restart after a crash gets its id back at once.
func (n *nodes) claim(ctx context.Context, id int, address string) (int, error) {
	err := n.store.Write(ctx, func(tx *db.Tx) error {
		live, err := tx.Nodes(model.Now().Add(-lease))
		if err != nil {
			return err
		}
		holder := func(id int) int {
			return slices.IndexFunc(live, func(node model.Node) bool {
				return node.ID == id && node.Address != address
			})
		}
		if id == 0 {
			id = 1
			for holder(id) >= 0 {
				id++
			}
		}
		at := holder(id)
		if at >= 0 {
			return model.Errorf(model.Conflict, "mcp.node_id_taken",
				"node id %d belongs to the server at %s; choose another --node-id, "+
					"or, if that server has crashed, wait %s", id, live[at].Address, lease)
		}
		return tx.SaveNode(model.Node{ID: id, Address: address, Heartbeat: model.Now()})
	})
	return id, err
}

func (n *nodes) heartbeat(ctx context.Context, address string) {
	ticker := time.NewTicker(heartbeatEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			if _, err := n.claim(ctx, n.self(), address); err != nil && ctx.Err() == nil {
				n.log.Warn("other nodes may not find this one", "node", n.self(), "cause", err)
			}
		}
	}
}

// others lists the other live nodes.
func (n *nodes) others(ctx context.Context) ([]model.Node, error) {
	live, err := db.Get(ctx, n.store, func(tx *db.Tx) ([]model.Node, error) {
		return tx.Nodes(model.Now().Add(-lease))
	})
	return slices.DeleteFunc(live, func(node model.Node) bool { return node.ID == n.self() }), err
}
