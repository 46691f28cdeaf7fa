package nacos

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
	"github.com/catflap/catflap/handlers/backend"
)

const (
	// avoidAfterFailure is how long an instance that could not be connected to is a last resort.
	avoidAfterFailure = 10 * time.Second
	maxWeight         = 10000
)

// Instance is one address of a service.
type Instance struct {
	Address string
	weight  float64
	// failedAt, in Unix nanoseconds, is shared with the same address in the next snapshot.
	failedAt *atomic.Int64
}

func (in *Instance) failedRecently(now time.Time) bool {
	return now.UnixNano()-in.failedAt.Load() < int64(avoidAfterFailure)
}

// MarkUnreachable records that the instance could not be connected to.
func (in *Instance) MarkUnreachable() { in.failedAt.Store(time.Now().UnixNano()) }

// MarkReachable records that the instance answered a call that began at now.
func (in *Instance) MarkReachable(now time.Time) {
	if in.failedRecently(now) {
		in.failedAt.Store(0)
	}
}

// reconcile makes instances of a new list, and returns those of before that are no longer listed.
func reconcile(before []*Instance, listed []model.Instance) (instances, gone []*Instance) {
	known := map[string]*Instance{}
	for _, in := range before {
		known[in.Address] = in
	}
	for _, instance := range listed {
		in := &Instance{instance.Address, min(instance.Weight, maxWeight), new(atomic.Int64)}
		if old, ok := known[in.Address]; ok {
			in.failedAt = old.failedAt
		}
		delete(known, in.Address)
		instances = append(instances, in)
	}
	slices.SortFunc(instances, func(a, b *Instance) int { return cmp.Compare(a.Address, b.Address) })
	return instances, slices.Collect(maps.Values(known))
}

// Choose draws an instance that was not tried, by weight, and one that failed recently only if all have.
func Choose(instances, tried []*Instance, now time.Time) *Instance {
	untried := func(in *Instance) bool { return !slices.Contains(tried, in) }
	chosen := draw(instances, func(in *Instance) bool { return untried(in) && !in.failedRecently(now) })
	if chosen != nil {
		return chosen
	}
	return draw(instances, untried)
}

// draw takes one pass, because whether an instance is eligible may change between two.
func draw(instances []*Instance, eligible func(*Instance) bool) (chosen *Instance) {
	total := 0.0
	for _, in := range instances {
		if eligible(in) {
			total += in.weight
			if chosen == nil || rand.Float64()*total < in.weight {
				chosen = in
			}
		}
	}
	return chosen
}

// CheckService tidies a fixed service, and refuses an address that could not be called.
func CheckService(service *model.FixedService) error {
	service.Group = cmp.Or(strings.TrimSpace(service.Group), DefaultGroup)
	service.Name = strings.TrimSpace(service.Name)
	if service.Name == "" {
		return model.Invalid("name", "nacos.empty", "must not be empty")
	}
	_, err := parseInstances(service.Addresses)
	return err
}

func parseInstances(lines []string) ([]model.Instance, error) {
	instances := make([]model.Instance, len(lines))
	seen := map[string]bool{}
	for i, line := range lines {
		field := "addresses." + strconv.Itoa(i)
		host, weight, weighted := strings.Cut(strings.Join(strings.Fields(line), " "), " weight=")
		address, ok := hostPort(host)
		if !ok { // Not quoted: a URL pasted here may hold a password.
			return nil, model.Invalid(field, "nacos.service_address",
				"should be host:port, such as 10.0.0.7:8080 or 10.0.0.7:8080 weight=3")
		}
		if seen[address] {
			return nil, model.Invalid(field, "nacos.listed_twice", "%s is listed twice", address)
		}
		seen[address] = true
		instances[i] = model.Instance{Address: address, Weight: 1}
		if weighted {
			instances[i].Weight, _ = strconv.ParseFloat(weight, 64)
			if !(instances[i].Weight > 0 && instances[i].Weight <= maxWeight) {
				return nil, model.Invalid(field, "nacos.service_weight",
					"should have a weight above 0 and at most %d", maxWeight)
			}
		}
	}
	return instances, nil
}

// hostPort accepts a host and port with nothing around them.
func hostPort(text string) (string, bool) {
	parsed, err := url.Parse("//" + text)
	if err != nil || parsed.Host != text || parsed.Port() == "" {
		return "", false
	}
	origin, _, err := backend.ParseOrigin("http", text)
	return origin.Address, err == nil
}
