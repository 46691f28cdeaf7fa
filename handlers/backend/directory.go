package backend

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
)

// Topology is everything that decides where services are.
type Topology struct {
	Registries []NacosAccess
	Fixed      []model.FixedService
	// Used are the services to keep fresh whether or not they are called.
	Used []model.ServiceKey
}

// directory knows the instances of every service in use.
type directory struct {
	services sync.Map // model.ServiceKey → *service

	// mu orders changes; a call to a known service never takes it.
	mu         sync.Mutex
	registries map[string]*nacos
	fixed      map[model.ServiceKey][]string
	watchers   sync.WaitGroup
}

// service follows one source of addresses. When the source changes, another takes its place.
type service struct {
	key      model.ServiceKey
	registry *nacos
	fixed    []string
	current  atomic.Pointer[roster]
	// ready is closed once there has been a first answer, good or bad.
	ready chan struct{}
	stop  context.CancelFunc
}

// roster is one answer to where a service is. It never changes.
type roster struct {
	members []*member
	readAt  model.Time
	problem string
}

// Discover puts a topology in force. It does not wait for any registry.
func (c *Client) Discover(topology Topology) {
	d := &c.directory
	d.mu.Lock()
	defer d.mu.Unlock()
	registries := map[string]*nacos{}
	for _, access := range topology.Registries {
		if registries[access.Namespace] = d.registries[access.Namespace]; registries[access.Namespace] == nil ||
			!reflect.DeepEqual(registries[access.Namespace].NacosAccess, access) {
			registries[access.Namespace] = c.newNacos(access)
		}
	}
	d.registries, d.fixed = registries, map[model.ServiceKey][]string{}
	for _, fixed := range topology.Fixed {
		d.fixed[fixed.ServiceKey] = fixed.Addresses
	}
	kept := map[*service]bool{}
	for _, key := range topology.Used {
		kept[c.follow(key)] = true
	}
	for key, known := range d.services.Range {
		if s := known.(*service); !kept[s] {
			s.stop()
			d.services.Delete(key)
			c.dropPools(s.current.Load().members)
		}
	}
}

// follow returns the service under the topology in force, and starts it if need be. It needs the lock.
func (c *Client) follow(key model.ServiceKey) *service {
	d := &c.directory
	s := &service{key: key, fixed: d.fixed[key], ready: make(chan struct{}), stop: func() {}}
	if s.fixed == nil {
		s.registry = d.registries[key.Namespace]
	}
	s.current.Store(&roster{problem: "its registry has not answered yet"})
	if known, ok := d.services.Load(key); ok {
		old := known.(*service)
		if old.registry == s.registry && slices.Equal(old.fixed, s.fixed) {
			return old
		}
		old.stop()
		// A new password is no reason to lose the last good list.
		if old.registry != nil && s.registry != nil && old.registry.URL == s.registry.URL && old.registry.NamespaceID == s.registry.NamespaceID {
			s.current.Store(old.current.Load())
		} else {
			c.dropPools(old.current.Load().members)
		}
	}
	if s.registry != nil {
		var ctx context.Context
		ctx, s.stop = context.WithCancel(context.Background())
		d.watchers.Go(func() { c.watch(ctx, s) })
	} else {
		s.current.Store(fixedRoster(s.fixed))
		close(s.ready)
	}
	d.services.Store(key, s)
	return s
}

func fixedRoster(addresses []string) *roster {
	if addresses == nil {
		return &roster{problem: "it has no fixed addresses, and this namespace has no Nacos registry"}
	}
	instances, _ := parseInstances(addresses) // They were checked when they were saved.
	members, _ := reconcile(nil, instances)
	return &roster{members: members}
}

func (c *Client) watch(ctx context.Context, s *service) {
	c.reread(ctx, s)
	close(s.ready)
	ticker := time.NewTicker(cmp.Or(time.Duration(s.registry.Refresh), defaultRefresh))
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			c.reread(ctx, s)
		}
	}
}

func (c *Client) reread(ctx context.Context, s *service) {
	instances, err := s.registry.instances(ctx, s.key)
	before := s.current.Load()
	switch {
	case ctx.Err() != nil:
	case err != nil:
		if err.Error() != before.problem {
			cmp.Or(c.options.Log, slog.Default()).Warn("cannot look a service up; keeping its last good list",
				"namespace", s.key.Namespace, "service", s.key.String(), "instances", len(before.members), "cause", err)
		}
		s.current.Store(&roster{before.members, before.readAt, err.Error()})
	default:
		members, gone := reconcile(before.members, instances)
		s.current.Store(&roster{members: members, readAt: model.Now()})
		c.dropPools(gone)
	}
}

// dropPools keeps the addresses of short-lived instances from piling up.
func (c *Client) dropPools(gone []*member) {
	for _, m := range gone {
		for _, scheme := range []string{"http", "https"} {
			if p, ok := c.pools.LoadAndDelete(origin{scheme, m.address}); ok {
				p.(*pool).links.CloseIdleConnections()
			}
		}
	}
}

func (c *Client) service(key model.ServiceKey) *service {
	if known, ok := c.directory.services.Load(key); ok {
		return known.(*service)
	}
	c.directory.mu.Lock()
	defer c.directory.mu.Unlock()
	return c.follow(key)
}

// roster waits only while a service has never had an answer.
func (c *Client) roster(ctx context.Context, key model.ServiceKey) *roster {
	for s := c.service(key); ; {
		if current := s.current.Load(); len(current.members) > 0 {
			return current
		}
		select {
		case <-s.ready:
		case <-ctx.Done():
		}
		waitedFor := s
		if s = c.service(key); s == waitedFor || ctx.Err() != nil {
			return s.current.Load()
		}
	}
}

// ServiceStates says where each service is, as calls from this process would find it.
func (c *Client) ServiceStates(ctx context.Context, keys []model.ServiceKey) []model.ServiceState {
	for _, key := range keys {
		c.service(key) // All start before any is waited for.
	}
	states, now := make([]model.ServiceState, len(keys)), time.Now()
	for i, key := range keys {
		current := c.roster(ctx, key)
		states[i] = model.ServiceState{ReadAt: current.readAt, Problem: current.problem}
		for _, m := range current.members {
			states[i].Instances = append(states[i].Instances, model.Instance{Address: m.address, Weight: m.weight, Unreachable: m.resting(now)})
		}
	}
	return states
}

func (c *Client) stopDiscovery() {
	c.Discover(Topology{})
	c.directory.watchers.Wait()
	c.standard.CloseIdleConnections()
}
