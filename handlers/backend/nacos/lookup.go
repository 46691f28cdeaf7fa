package nacos

import (
	"cmp"
	"context"
	"time"

	"github.com/catflap/catflap/db/model"
)

// Instances lists where a call to a service may go: at least one instance, or else an error. It waits,
// until the deadline, only for a service's first answer.
func (d *Directory) Instances(ctx context.Context, key model.ServiceKey, deadline time.Time) ([]*Instance, error) {
	known := d.service(key).current.Load()
	if len(known.instances) > 0 {
		return known.instances, nil
	}
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	known = d.await(ctx, key)
	if len(known.instances) == 0 {
		return nil, model.Errorf(model.BackendError, "nacos.no_address", "service %s has no address: %s",
			key, cmp.Or(known.problem, errNoneHealthy))
	}
	return known.instances, nil
}

// ServiceStates says where each service is, as calls from this process would find it.
func (d *Directory) ServiceStates(ctx context.Context, keys []model.ServiceKey) []model.ServiceState {
	for _, key := range keys {
		d.service(key) // All start before any is waited for.
	}
	states := make([]model.ServiceState, len(keys))
	for i, key := range keys {
		states[i] = d.await(ctx, key).state(time.Now())
	}
	return states
}

func (s *snapshot) state(now time.Time) model.ServiceState {
	state := model.ServiceState{ReadAt: s.readAt}
	if s.problem != nil {
		state.Reason = model.PhraseOf(s.problem)
		state.Problem = state.Reason.Text
	}
	for _, i := range s.instances {
		shown := model.Instance{Address: i.Address, Weight: i.weight, Unreachable: i.failedRecently(now)}
		state.Instances = append(state.Instances, shown)
	}
	return state
}

func (d *Directory) service(key model.ServiceKey) *service {
	if known, ok := d.services.Load(key); ok {
		return known.(*service)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.follow(key)
}

// await returns a service's snapshot, and waits only while it has never had an answer.
func (d *Directory) await(ctx context.Context, key model.ServiceKey) *snapshot {
	s := d.service(key)
	for {
		current := s.current.Load()
		if len(current.instances) > 0 {
			return current
		}
		select {
		case <-s.ready:
		case <-ctx.Done():
		}
		latest := d.service(key) // Its source may have changed meanwhile.
		if latest == s || ctx.Err() != nil {
			return latest.current.Load()
		}
		s = latest
	}
}
