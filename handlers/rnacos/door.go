// Package rnacos is the door for r-nacos's open API: the registry lists, health, metrics and backup.
package rnacos

import (
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/singleflight"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/site"
	"github.com/catflap/catflap/handlers/system"
)

// Door serves the open API.
type Door struct {
	Site    *site.Site
	Store   *db.Store
	Ops     *op.Operations
	Catalog *catalog.Catalog
	Backups *system.Backups
	Metrics prometheus.Gatherer
	Log     *slog.Logger

	health    singleflight.Group
	downloads atomic.Int32
}

// envelope is the shape of every JSON reply. r-nacos's clients read success.
type envelope[T any] struct {
	Code    string  `json:"code"`
	Message *string `json:"message"`
	Data    T       `json:"data"`
	Success bool    `json:"success"`
}

func writeJSON[T any](w http.ResponseWriter, status int, reply envelope[T]) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, reply, jsontext.AllowInvalidUTF8(true)) // Only a client that has gone can fail it.
}

func writeText(w http.ResponseWriter, status int, text string) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = w.Write([]byte(text))
}

var errNoKey = model.Errorf(model.PermissionDenied, "rnacos.key_required",
	"send a valid key that has the registry.read scope, as Authorization: Bearer KEY; make one with catflap key create")

func (d *Door) fail(w http.ResponseWriter, err error) {
	failure := op.Coded(err)
	status, code := http.StatusInternalServerError, "SYSTEM_ERROR"
	switch {
	case failure == errNoKey:
		w.Header().Set("WWW-Authenticate", "Bearer")
		status, code = http.StatusUnauthorized, "UNAUTHORIZED"
	case failure.Code == model.InvalidInput:
		status, code = http.StatusBadRequest, "INVALID_PARAM"
	case failure.Code == model.PermissionDenied:
		status, code = http.StatusForbidden, "NO_PERMISSION"
	case failure.Code == model.RateLimited:
		status, code = http.StatusTooManyRequests, "RATE_LIMITED"
	}
	writeJSON(w, status, envelope[*struct{}]{Code: code, Message: &failure.Message})
}

// readers are the callers as which a request may read the registry. There can be several, because
// one secret can be a key of several servers.
type readers []*op.Caller

// readers returns at least one, or a refusal. A key that is sent is always checked.
func (d *Door) readers(r *http.Request) (readers, error) {
	secret, sent := site.Bearer(r.Header)
	if !sent {
		if !d.Site.IsLocal(r) {
			return nil, errNoKey
		}
		return readers{{
			Actor: "local", Door: model.DoorAPI, Scopes: model.Scopes{model.RegistryRead}, Roaming: true,
		}}, nil
	}
	keys := d.Catalog.KeysWithSecret(secret)
	if len(keys) == 0 {
		return nil, errNoKey
	}
	var found readers
	for _, key := range keys {
		if key.Scopes.Allow(model.RegistryRead) {
			found = append(found, key.Caller(model.DoorAPI))
		}
	}
	if len(found) == 0 {
		return nil, model.Errorf(model.PermissionDenied, "rnacos.key_lacks_scope",
			"this key lacks the registry.read scope")
	}
	slices.SortFunc(found, func(a, b *op.Caller) int {
		return strings.Compare(a.Namespace+" "+a.Server, b.Namespace+" "+b.Server)
	})
	return found, nil
}

// in returns a caller for a namespace, or nil when it is closed to the request.
func (all readers) in(namespace string) *op.Caller {
	for _, reader := range all {
		if reader.Roaming || reader.Namespace == namespace {
			caller := *reader
			caller.Namespace = namespace
			return &caller
		}
	}
	return nil
}
