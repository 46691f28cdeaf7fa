package catalog

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/upstream"
)

const (
	healthInterval = 15 * time.Second
	// recentContact spares a busy upstream its check. It is under healthInterval, so a check does not excuse the next.
	recentContact = 10 * time.Second
)

// UpstreamHealth is how an upstream that live servers use is doing, as this process sees it.
type UpstreamHealth struct {
	Namespace, Name string
	// Servers are the unique keys of those whose live release names it.
	Servers []string
	upstream.Status
}

// DeletedUpstream is one that a rollback has brought back into a live release by name alone.
type DeletedUpstream struct{ Name, Server string }

// DeletedUpstreams lists those of a namespace, by server.
func (c *Catalog) DeletedUpstreams(namespace string) (list []DeletedUpstream) {
	current := c.current.Load()
	if current == nil {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(current.byKey)) {
		server := current.byKey[key]
		for _, m := range server.tools.all {
			if m.source == nil && server.Namespace == namespace {
				list = append(list, DeletedUpstream{m.name, key})
			}
		}
	}
	return list
}

// UpstreamHealth lists the upstreams in use, by namespace and name. It waits for neither them nor the database.
func (c *Catalog) UpstreamHealth() []UpstreamHealth {
	current := c.current.Load()
	if current == nil {
		return nil
	}
	users := map[string][]string{}
	for _, key := range slices.Sorted(maps.Keys(current.byKey)) {
		for _, m := range current.byKey[key].tools.all {
			if m.source != nil && !slices.Contains(users[m.source.ID], key) {
				users[m.source.ID] = append(users[m.source.ID], key)
			}
		}
	}
	var list []UpstreamHealth
	for id, m := range current.mounted() {
		list = append(list, UpstreamHealth{
			Namespace: m.source.Namespace, Name: m.name, Servers: users[id],
			Status: statusOf(m.source, m.resources.Upstream),
		})
	}
	slices.SortFunc(list, func(a, b UpstreamHealth) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return list
}

// UpstreamStatus is how a stored upstream is doing, whether or not it is in use.
func (c *Catalog) UpstreamStatus(u *model.Upstream) upstream.Status { return statusOf(u, c.Client(u)) }

// statusOf counts a failure to fetch the lists, which any process may have stored, as failing too.
func statusOf(u *model.Upstream, client *upstream.Upstream) upstream.Status {
	status := client.Status()
	if status.State != upstream.Failing && u.ListProblem.Text != "" {
		status.State = upstream.Failing
		status.Problem = u.ListProblem.Text
		status.Reason = u.ListProblem
	}
	return status
}

// CheckUpstreams checks, all at once, the upstreams in use that have not been heard from within maxAge.
func (c *Catalog) CheckUpstreams(ctx context.Context, maxAge time.Duration) {
	var checking sync.WaitGroup
	for _, m := range c.current.Load().mounted() {
		checking.Go(func() { m.resources.Upstream.CheckHealth(ctx, maxAge) })
	}
	checking.Wait()
}

func (c *Catalog) watchUpstreams(ctx context.Context) {
	ticker := time.NewTicker(healthInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			c.CheckUpstreams(ctx, recentContact)
		case <-ctx.Done():
			return
		}
	}
}
