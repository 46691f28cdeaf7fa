package main

import (
	"time"

	"golang.org/x/sys/unix"
)

// cpuTime reads the process's CPU clock, as clock_getcpuclockid names it. The times in /proc move in
// steps of 10 ms, which is too coarse for a short round.
func (s server) cpuTime() (time.Duration, error) {
	const scheduledTime = 2
	var used unix.Timespec
	err := unix.ClockGettime(^s.process.Pid<<3|scheduledTime, &used)
	return time.Duration(used.Nano()), err
}

// ownMegabytes is the resident memory that is not pages of files, which the system can drop and share.
func (s server) ownMegabytes() (float64, error) {
	memory, err := s.process.MemoryInfoEx()
	if err != nil {
		return 0, err
	}
	return float64(memory.RSS-memory.Shared) / 1e6, nil
}
