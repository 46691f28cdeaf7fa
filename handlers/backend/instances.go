package backend

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/catflap/catflap/db/model"
)

const (
	// restAfterFailure is how long an instance that could not be connected to is a last resort.
	restAfterFailure = 10 * time.Second
	maxWeight        = 10000
)

// member is an instance in a roster.
type member struct {
	address string
	weight  float64
	// failedAt, in Unix nanoseconds, is shared with the same address in the next roster.
	failedAt *atomic.Int64
}

func (m *member) resting(now time.Time) bool {
	return now.UnixNano()-m.failedAt.Load() < int64(restAfterFailure)
}

// reconcile makes members of instances, and returns those of before that are no longer listed.
func reconcile(before []*member, instances []model.Instance) (members, gone []*member) {
	known := map[string]*member{}
	for _, m := range before {
		known[m.address] = m
	}
	for _, instance := range instances {
		m := &member{instance.Address, min(instance.Weight, maxWeight), new(atomic.Int64)}
		if old := known[m.address]; old != nil {
			m.failedAt = old.failedAt
		}
		delete(known, m.address)
		members = append(members, m)
	}
	slices.SortFunc(members, func(a, b *member) int { return cmp.Compare(a.address, b.address) })
	return members, slices.Collect(maps.Values(known))
}

// choose draws a member that was not tried, by weight, and one that is resting only if all are.
func choose(members, tried []*member, now time.Time) *member {
	if m := draw(members, func(m *member) bool { return !m.resting(now) && !slices.Contains(tried, m) }); m != nil {
		return m
	}
	return draw(members, func(m *member) bool { return !slices.Contains(tried, m) })
}

// draw takes one pass, because whether a member is eligible may change between two.
func draw(members []*member, eligible func(*member) bool) (chosen *member) {
	total := 0.0
	for _, m := range members {
		if eligible(m) {
			if total += m.weight; chosen == nil || rand.Float64()*total < m.weight {
				chosen = m
			}
		}
	}
	return chosen
}

// CheckService tidies a fixed service, and refuses an address that could not be called.
func CheckService(service *model.FixedService) error {
	service.Group, service.Name = cmp.Or(strings.TrimSpace(service.Group), defaultServiceGroup), strings.TrimSpace(service.Name)
	if service.Name == "" {
		return model.Invalid("name", "backend.empty", "must not be empty")
	}
	_, err := parseInstances(service.Addresses)
	return err
}

func parseInstances(lines []string) ([]model.Instance, error) {
	instances, seen := make([]model.Instance, len(lines)), map[string]bool{}
	for i, line := range lines {
		field := "addresses." + strconv.Itoa(i)
		host, weight, weighted := strings.Cut(strings.Join(strings.Fields(line), " "), " weight=")
		address, ok := hostPort(host)
		if !ok { // Not quoted: a URL pasted here may hold a password.
			return nil, model.Invalid(field, "backend.service_address", "should be host:port, such as 10.0.0.7:8080 or 10.0.0.7:8080 weight=3")
		}
		if seen[address] {
			return nil, model.Invalid(field, "backend.listed_twice", "%s is listed twice", address)
		}
		instances[i], seen[address] = model.Instance{Address: address, Weight: 1}, true
		if weighted {
			if instances[i].Weight, _ = strconv.ParseFloat(weight, 64); !(instances[i].Weight > 0 && instances[i].Weight <= maxWeight) {
				return nil, model.Invalid(field, "backend.service_weight", "should have a weight above 0 and at most %d", maxWeight)
			}
		}
	}
	return instances, nil
}

// hostPort accepts a host and port with nothing around them.
func hostPort(text string) (string, bool) {
	var a address
	parsed, err := url.Parse("//" + text)
	if err != nil || parsed.Host != text || parsed.Port() == "" || a.parseOrigin("http", text) != nil {
		return "", false
	}
	return a.origin.address, true
}
