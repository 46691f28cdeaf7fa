package main

import (
	"cmp"
	"errors"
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
}

// scenario is one piece of work, done by each contender in turn.
type scenario struct {
	name string
	// goal is how many times the first contender's CPU the second should need; 0 for none.
	goal float64
	// start starts the contenders, which are stopped when the scenario ends.
	start func() ([]contender, error)
}

// sample is one round.
type sample struct{ cpuMicros, perSecond, p50, p99, megabytes float64 }

// compare measures scenarios, and prints a row for each contender.
func (l *lab) compare(scenarios ...scenario) error {
	for _, s := range scenarios {
		if strings.Contains(s.name, l.only) {
			if err := l.measure(s); err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
		}
	}
	return nil
}

func (l *lab) measure(s scenario) error {
	defer l.stopAfter(len(l.running))
	contenders, err := s.start()
	if err != nil {
		return err
	}
	loads := make([]*load, len(contenders))
	for i, c := range contenders {
		if loads[i], err = l.warm(c); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
	}
	// Machines drift, so rounds interleave, and each starts with a different contender.
	for round := range l.rounds {
		for turn := range loads {
			next := loads[(round+turn)%len(loads)]
			if err := cmp.Or(next.round(l.duration), l.ctx.Err()); err != nil {
				return fmt.Errorf("%s: %w", next.name, err)
			}
		}
	}
	for _, done := range loads {
		if done.audit != nil {
			if err := done.audit(done.answered); err != nil {
				return fmt.Errorf("%s: %w", done.name, err)
			}
		}
	}
	l.report(s, loads)
	return nil
}

// load is a contender's connections and what has been measured on them.
type load struct {
	contender
	exchanges []exchange
	answered  int
	samples   []sample
}

func (l *lab) warm(c contender) (*load, error) {
	warmed := &load{contender: c}
	for range l.connections {
		next, err := c.connect()
		if err != nil {
			return nil, err
		}
		warmed.exchanges = append(warmed.exchanges, next)
	}
	_, err := warmed.drive(l.duration / 3)
	return warmed, err
}

// drive keeps every connection busy, and returns the sorted latencies in milliseconds.
func (l *load) drive(duration time.Duration) ([]float64, error) {
	latencies, failures := make([][]float64, len(l.exchanges)), make([]error, len(l.exchanges))
	end := time.Now().Add(duration)
	var busy sync.WaitGroup
	for i, next := range l.exchanges {
		busy.Go(func() {
			for more := true; more && failures[i] == nil; more = time.Now().Before(end) {
				start := time.Now()
				failures[i] = next()
				latencies[i] = append(latencies[i], time.Since(start).Seconds()*1e3)
			}
		})
	}
	busy.Wait()
	all := slices.Concat(latencies...)
	slices.Sort(all)
	l.answered += len(all)
	return all, cmp.Or(failures...)
}

// settle is time for work that a server puts off, such as writing its log, to be charged to the round that caused it.
const settle = 300 * time.Millisecond

func (l *load) round(duration time.Duration) error {
	before, err := l.process.Times()
	if err != nil {
		return err
	}
	start := time.Now()
	latencies, err := l.drive(duration)
	if err != nil {
		return err
	}
	elapsed, replies := time.Since(start), float64(len(latencies))
	memory, memoryErr := l.process.MemoryInfo()
	time.Sleep(settle)
	after, err := l.process.Times()
	if err := errors.Join(err, memoryErr); err != nil {
		return err
	}
	l.samples = append(l.samples, sample{
		cpuMicros: (after.User + after.System - before.User - before.System) * 1e6 / replies,
		perSecond: replies / elapsed.Seconds(),
		p50:       latencies[len(latencies)/2],
		p99:       latencies[len(latencies)*99/100],
		megabytes: float64(memory.RSS) / 1e6,
	})
	return nil
}
