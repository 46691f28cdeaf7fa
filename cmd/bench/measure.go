package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// exchange makes one request, and fails unless the reply is right.
type exchange func() error

// contender is one way of serving a scenario.
type contender struct {
	name string
	server
	// connect opens one client connection, which lasts until the server is stopped.
	connect func() (exchange, error)
	// audit, if set, checks the server after the last round, given how many requests it has answered.
	audit func(answered int) error
	// rateGoal, if set, is how many times this one's req/s the first contender should reach.
	rateGoal float64
	// cpuGoal, if set, is how many times the first contender's CPU this one should need.
	cpuGoal float64
}

// scenario is one piece of work, done by each contender in turn.
type scenario struct {
	name string
	// goal is how many times the first contender's CPU the second should need; 0 for none.
	goal float64
	// lowerP99 adds to the goal that the first has the lower p99.
	lowerP99 bool
	// connections, if set, replaces the usual number.
	connections int
	// start starts the contenders, which are stopped when the scenario ends.
	start func() ([]contender, error)
}

// sample is one round.
type sample struct{ cpuMicros, perSecond, p50, p99, megabytes float64 }

// compare measures scenarios, and prints a row for each contender.
func (l *lab) compare(scenarios ...scenario) error {
	for _, s := range scenarios {
		if strings.Contains(s.name, l.only) {
			if err := l.runScenario(s); err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
		}
	}
	return nil
}

func (l *lab) runScenario(s scenario) error {
	defer l.stopAfter(len(l.running))
	contenders, err := s.start()
	if err != nil {
		return err
	}
	loads, err := pace{l.rounds, l.duration, cmp.Or(s.connections, l.connections)}.measure(l.ctx, contenders)
	if err == nil {
		l.reportContest(s, loads)
	}
	return err
}

// pace is how long and how hard each contender is driven.
type pace struct {
	rounds      int
	duration    time.Duration
	connections int
}

func (p pace) measure(ctx context.Context, contenders []contender) (loads []*load, err error) {
	loads = make([]*load, len(contenders))
	for i, c := range contenders {
		loads[i], err = p.warm(c)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.name, err)
		}
	}
	// Machines drift, so rounds interleave, and each starts with a different contender.
	for round := range p.rounds {
		for turn := range loads {
			next := loads[(round+turn)%len(loads)]
			if err := cmp.Or(next.round(p.duration), ctx.Err()); err != nil {
				return nil, fmt.Errorf("%s: %w", next.name, err)
			}
		}
	}
	time.Sleep(min(settle, p.duration))
	for _, done := range loads {
		if err := done.charge(); err != nil {
			return nil, fmt.Errorf("%s: %w", done.name, err)
		}
		if done.audit != nil {
			if err := done.audit(done.answered); err != nil {
				return nil, fmt.Errorf("%s: %w", done.name, err)
			}
		}
	}
	return loads, nil
}

// load is a contender's connections and what has been measured on them.
type load struct {
	contender
	exchanges []exchange
	answered  int
	samples   []sample
	// charged is the server's CPU time when the last round began, and lastReplies that round's count.
	charged, lastReplies float64
}

func (p pace) warm(c contender) (*load, error) {
	warmed := &load{contender: c}
	for range p.connections {
		next, err := c.connect()
		if err != nil {
			return nil, err
		}
		warmed.exchanges = append(warmed.exchanges, next)
	}
	_, err := warmed.drive(lasting(p.duration / 3))
	return warmed, err
}

// lasting ends after a duration.
func lasting(duration time.Duration) <-chan struct{} {
	ended := make(chan struct{})
	time.AfterFunc(duration, func() { close(ended) })
	return ended
}

func millisSince(start time.Time) float64 { return time.Since(start).Seconds() * 1e3 }

// drive keeps every connection busy until the end, and returns the sorted latencies in milliseconds.
func (l *load) drive(end <-chan struct{}) ([]float64, error) {
	latencies := make([][]float64, len(l.exchanges))
	failures := make([]error, len(l.exchanges))
	var busy sync.WaitGroup
	for i, next := range l.exchanges {
		busy.Go(func() {
			for failures[i] == nil {
				start := time.Now()
				failures[i] = next()
				latencies[i] = append(latencies[i], millisSince(start))
				select {
				case <-end:
					return
				default:
				}
			}
		})
	}
	busy.Wait()
	all := slices.Concat(latencies...)
	slices.Sort(all)
	l.answered += len(all)
	return all, cmp.Or(failures...)
}

func percentile(sorted []float64, percent int) float64 { return sorted[len(sorted)*percent/100] }

// settle is time for work that a server puts off, such as writing its log, to be done.
const settle = 600 * time.Millisecond

// used is the CPU time that a server has used so far, and its memory now.
func (s server) used() (sample, error) {
	cpu, err := s.cpuTime()
	if err != nil {
		return sample{}, err
	}
	memory, err := s.process.MemoryInfo()
	if err != nil {
		return sample{}, err
	}
	return sample{cpuMicros: float64(cpu.Microseconds()), megabytes: float64(memory.RSS) / 1e6}, nil
}

// charge gives the last round all the CPU used since it began, and so also the work that it put off.
func (l *load) charge() error {
	now, err := l.used()
	if len(l.samples) > 0 {
		l.samples[len(l.samples)-1].cpuMicros = (now.cpuMicros - l.charged) / l.lastReplies
	}
	l.charged = now.cpuMicros
	return err
}

func (l *load) round(duration time.Duration) error {
	if err := l.charge(); err != nil {
		return err
	}
	start := time.Now()
	latencies, err := l.drive(lasting(duration))
	if err != nil {
		return err
	}
	l.lastReplies = float64(len(latencies))
	perSecond := l.lastReplies / time.Since(start).Seconds()
	loaded, err := l.used()
	l.samples = append(l.samples, sample{
		perSecond: perSecond, p50: percentile(latencies, 50), p99: percentile(latencies, 99),
		megabytes: loaded.megabytes,
	})
	return err
}
