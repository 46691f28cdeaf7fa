package mcp

import (
	"bytes"
	"context"
	"crypto/hmac"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

const (
	// forwardedHeader holds the signature of the node that passed a request on. None is passed on twice.
	forwardedHeader = "Catflap-Forwarded"
	forwardTimeout  = 5 * time.Second
)

// signature shows that a request comes from a holder of the secret key. What the request may do is
// still decided by the client's own key or session id, which it carries.
func (n *nodes) signature(r *http.Request) string {
	signed := "forward " + r.Method + " " + r.URL.Path + " " + r.Header.Get(wire.SessionHeader)
	return hex.EncodeToString(n.store.Vault().Derive(signed))
}

// checkSender refuses a request that claims to come from another node and does not.
func (n *nodes) checkSender(r *http.Request) error {
	if given := r.Header[forwardedHeader]; len(given) > 0 && !hmac.Equal([]byte(given[0]), []byte(n.signature(r))) {
		// Never shown: it goes only to the sender, as a JSON-RPC error.
		return fmt.Errorf("%s is not signed by a node of this installation; all nodes need the same %s",
			forwardedHeader, db.KeyVariable)
	}
	return nil
}

// relay passes an SSE message to the node that holds its stream, and that node's answer back.
func (n *nodes) relay(w http.ResponseWriter, r *http.Request, body []byte, id int) {
	others, err := n.others(r.Context())
	if err == nil {
		at := slices.IndexFunc(others, func(node model.Node) bool { return node.ID == id })
		if at < 0 || r.Header.Get(forwardedHeader) != "" {
			noSession(w)
			return
		}
		err = n.forward(r, body, others[at], func(answer *http.Response) {
			w.Header()["Content-Type"] = answer.Header["Content-Type"]
			w.WriteHeader(answer.StatusCode)
			_, _ = io.Copy(w, answer.Body) // The status has said all that matters.
		})
	}
	if err != nil {
		n.log.Warn("cannot forward an SSE message", "node", id, "cause", err)
		refusef(w, http.StatusBadGateway, "node %d, which holds this session, did not answer", id)
	}
}

// broadcast repeats a cancellation, an answer, a DELETE or a session's setting to every other node.
// The node that a session id names is not enough: behind a load balancer, the session's calls run on any of them.
func (n *nodes) broadcast(r *http.Request, body []byte) {
	if r.Header.Get(forwardedHeader) != "" {
		return
	}
	others, err := n.others(r.Context())
	if err != nil {
		n.log.Warn("cannot list the other nodes", "cause", err)
	}
	var sending sync.WaitGroup
	for _, node := range others {
		sending.Go(func() {
			if err := n.forward(r, body, node, func(*http.Response) {}); err != nil {
				n.log.Warn("cannot reach another node", "node", node.ID, "cause", err)
			}
		})
	}
	sending.Wait()
}

// forward uses the transport without an http.Client, which would follow redirects and quote the
// URL, key and all, in its errors.
func (n *nodes) forward(r *http.Request, body []byte, node model.Node, read func(*http.Response)) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), forwardTimeout)
	defer cancel()
	out, err := http.NewRequestWithContext(ctx, r.Method, node.Address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	out.URL.Path = r.URL.Path
	out.URL.RawPath = r.URL.RawPath
	out.Header = r.Header.Clone()
	out.Header.Set(forwardedHeader, n.signature(out))
	out.Header.Del("Origin") // It was checked here.
	answer, err := n.transport.RoundTrip(out)
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	read(answer)
	return nil
}
