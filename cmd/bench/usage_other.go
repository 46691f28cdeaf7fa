//go:build !linux

package main

import (
	"errors"
	"time"
)

func (s server) cpuTime() (time.Duration, error) {
	times, err := s.process.Times()
	if err != nil {
		return 0, err
	}
	return time.Duration((times.User + times.System) * float64(time.Second)), nil
}

func (server) ownMegabytes() (float64, error) { return 0, errors.ErrUnsupported }
