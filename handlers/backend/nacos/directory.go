// Package nacos finds the instances of a service, in a Nacos registry or a fixed list, and chooses among them.
package nacos

import (
	"cmp"
	"context"
	"log/slog"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
)

// DefaultGroup is the group of a service that names none.
const DefaultGroup = "DEFAULT_GROUP"

var (
	errNotAnswered = model.Problemf("nacos.not_answered_yet", "its registry has not answered yet")
	errNoneHealthy = model.Problemf("nacos.none_healthy", "its registry lists no healthy instance")
	errNoSource    = model.Problemf("nacos.no_source",
		"it has no fixed addresses, and this namespace has no Nacos registry")
)

// Topology is everything that decides where services are.
type Topology struct {
	Registries []Access
	Fixed      []model.FixedService
	// Used are the services to keep fresh whether or not they are called.
	Used []model.ServiceKey
}

// Directory knows the instances of every service in use.
type Directory struct {
	client   *backend.Client
	log      *slog.Logger
	services sync.Map // model.ServiceKey → *service

	// mu orders changes; a call to a known service never takes it.
	mu         sync.Mutex
	registries map[string]*registry
	fixed      map[model.ServiceKey][]string
	watchers   sync.WaitGroup
}

// service follows one source of addresses. When the source changes, a new service replaces it.
type service struct {
	key      model.ServiceKey
	registry *registry
	fixed    []string
	current  atomic.Pointer[snapshot]
	// ready is closed once there has been a first answer, good or bad.
	ready chan struct{}
	stop  context.CancelFunc
}

// snapshot is a service's instances at one time. It never changes.
type snapshot struct {
	instances []*Instance
	readAt    model.Time
	// problem says why instances is old or empty.
	problem error
}

// NewDirectory makes a Directory that knows no service until Discover is called.
func NewDirectory(client *backend.Client, log *slog.Logger) *Directory {
	return &Directory{client: client, log: log}
}

// Close stops asking the registries.
func (d *Directory) Close() {
	d.Discover(Topology{})
	d.watchers.Wait()
}

// Discover puts a topology in force. It does not wait for any registry.
func (d *Directory) Discover(topology Topology) {
	d.mu.Lock()
	defer d.mu.Unlock()
	registries := map[string]*registry{}
	for _, access := range topology.Registries {
		known := d.registries[access.Namespace]
		if known == nil || !reflect.DeepEqual(known.Access, access) {
			known = newRegistry(d.client, access)
		}
		registries[access.Namespace] = known
	}
	d.registries = registries
	d.fixed = map[model.ServiceKey][]string{}
	for _, fixed := range topology.Fixed {
		d.fixed[fixed.ServiceKey] = fixed.Addresses
	}
	kept := map[*service]bool{}
	for _, key := range topology.Used {
		kept[d.follow(key)] = true
	}
	for key, known := range d.services.Range {
		s := known.(*service)
		if !kept[s] {
			s.stop()
			d.services.Delete(key)
			d.disconnect(s.current.Load().instances)
		}
	}
}

// follow returns the service under the topology in force, and starts it if need be. It needs the lock.
func (d *Directory) follow(key model.ServiceKey) *service {
	s := &service{key: key, fixed: d.fixed[key], ready: make(chan struct{}), stop: func() {}}
	if s.fixed == nil {
		s.registry = d.registries[key.Namespace]
	}
	s.current.Store(&snapshot{problem: errNotAnswered})
	if known, ok := d.services.Load(key); ok {
		old := known.(*service)
		if old.registry == s.registry && slices.Equal(old.fixed, s.fixed) {
			return old
		}
		old.stop()
		// A new password is no reason to lose the last good list.
		if sameSource(old.registry, s.registry) {
			s.current.Store(old.current.Load())
		} else {
			d.disconnect(old.current.Load().instances)
		}
	}
	if s.registry != nil {
		var ctx context.Context
		ctx, s.stop = context.WithCancel(context.Background())
		d.watchers.Go(func() { d.watch(ctx, s) })
	} else {
		s.current.Store(fixedSnapshot(s.fixed))
		close(s.ready)
	}
	d.services.Store(key, s)
	return s
}

func sameSource(a, b *registry) bool {
	return a != nil && b != nil && a.URL == b.URL && a.NamespaceID == b.NamespaceID
}

func fixedSnapshot(addresses []string) *snapshot {
	if addresses == nil {
		return &snapshot{problem: errNoSource}
	}
	listed, _ := parseInstances(addresses) // They were checked when they were saved.
	instances, _ := reconcile(nil, listed)
	return &snapshot{instances: instances}
}

func (d *Directory) watch(ctx context.Context, s *service) {
	d.refresh(ctx, s)
	close(s.ready)
	ticker := time.NewTicker(cmp.Or(time.Duration(s.registry.Refresh), defaultRefresh))
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			d.refresh(ctx, s)
		}
	}
}

func (d *Directory) refresh(ctx context.Context, s *service) {
	listed, err := s.registry.instances(ctx, s.key)
	before := s.current.Load()
	switch {
	case ctx.Err() != nil:
	case err != nil:
		if before.problem == nil || err.Error() != before.problem.Error() {
			d.log.Warn("cannot look a service up; keeping its last good list", "namespace", s.key.Namespace,
				"service", s.key.String(), "instances", len(before.instances), "cause", err)
		}
		s.current.Store(&snapshot{before.instances, before.readAt, err})
	default:
		instances, gone := reconcile(before.instances, listed)
		s.current.Store(&snapshot{instances: instances, readAt: model.Now()})
		d.disconnect(gone)
	}
}

// disconnect keeps the connection pools of short-lived instances from piling up.
func (d *Directory) disconnect(gone []*Instance) {
	for _, instance := range gone {
		d.client.Forget(instance.Address)
	}
}
