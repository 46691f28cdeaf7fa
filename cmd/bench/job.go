package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// runJob runs Catflap to its end. The sample has its CPU time, its peak memory and, as p50, how long it took.
func (l *lab) runJob(args ...string) (s sample, stdout string, err error) {
	var output, log strings.Builder
	cmd := l.command(l.binary, args...)
	start := time.Now()
	cmd.Stdout = &output
	cmd.Stderr = &log
	if err := cmd.Start(); err != nil {
		return s, "", err
	}
	ended := make(chan error, 1)
	watched := &process.Process{Pid: int32(cmd.Process.Pid)}
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case err := <-ended:
			s.p50 = millisSince(start)
			s.cpuMicros = float64((cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Microseconds())
			if err != nil {
				err = fmt.Errorf("%s: %w\n%s", cmd, err, log.String())
			}
			return s, output.String(), err
		case <-time.After(2 * time.Millisecond):
			// The peak that the system reports for a child includes its parent's.
			memory, err := watched.MemoryInfo()
			if err == nil {
				s.megabytes = max(s.megabytes, float64(memory.RSS)/1e6)
			}
		}
	}
}

// reportJob prints a job on a tenth of the data and on all of it.
func (r *results) reportJob(name string, goal float64, sizes [2]sample) {
	tenth := sizes[0]
	whole := sizes[1]
	growth := whole.cpuMicros / tenth.cpuMicros
	r.row("Job | >ms, a tenth | >ms, full | >CPU growth | Goal | >Peak MB, a tenth | >Peak MB, full",
		"%s | %.0f | %.0f | %.2f× | %s | %.0f | %.0f",
		name, tenth.p50, whole.p50, growth, atMost(growth, goal), tenth.megabytes, whole.megabytes)
}
