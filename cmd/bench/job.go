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

// job is work that is timed from its start to its end, whose CPU may grow by goal when the data grows tenfold.
type job struct {
	name   string
	goal   float64
	rounds int
	run    func(data string) (sample, error)
}

// compareJobs does each job on a tenth of the data and on all of it.
func (l *lab) compareJobs(full int, fill func(size int) (data string, err error), jobs ...job) error {
	var sizes [2]string
	for i, size := range []int{full / 10, full} {
		data, err := fill(size)
		if err != nil {
			return err
		}
		sizes[i] = data
	}
	for _, j := range jobs {
		if !strings.Contains(j.name, l.only) {
			continue
		}
		var samples [2][]sample
		for range j.rounds {
			for i, data := range sizes {
				s, err := j.run(data)
				if err != nil {
					return fmt.Errorf("%s: %w", j.name, err)
				}
				samples[i] = append(samples[i], s)
			}
		}
		l.reportJob(j.name, j.goal, [2]sample{medians(samples[0]), medians(samples[1])})
	}
	return nil
}

// during is what a running server spends on some work, in the form that runJob gives.
func (s server) during(work func() error) (sample, error) {
	before, err := s.used()
	if err != nil {
		return sample{}, err
	}
	start := time.Now()
	if err := work(); err != nil {
		return sample{}, err
	}
	after, err := s.used()
	after.p50 = millisSince(start)
	after.cpuMicros -= before.cpuMicros
	return after, err
}

// reportJob prints a job on a tenth of the data and on all of it.
func (r *results) reportJob(name string, goal float64, sizes [2]sample) {
	tenth := sizes[0]
	whole := sizes[1]
	growth := whole.cpuMicros / tenth.cpuMicros
	r.row("Job | >ms, a tenth | >ms, full | >CPU ms, full | >CPU growth | Goal | >Peak MB, a tenth | >Peak MB, full",
		"%s | %.0f | %.0f | %.0f | %.2f× | %s | %.0f | %.0f",
		name, tenth.p50, whole.p50, whole.cpuMicros/1e3, growth, atMost(growth, goal), tenth.megabytes, whole.megabytes)
}
