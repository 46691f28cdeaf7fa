package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// backupGoal holds for a database of backupGoalMB or more.
	backupGoal, backupGoalMB = 3, 1000
	backupPatience           = 10 * time.Minute
)

// Calls and durable writes, half of the connections each, during a backup and on either side of it.
// A failed request fails the suite.
func init() {
	suites["backup"] = func(l *lab) error {
		data, err := l.bulkData(*databaseMB)
		if err != nil {
			return err
		}
		c, err := l.serveConsole(data)
		if err != nil {
			return err
		}
		half := pace{duration: l.duration, connections: max(1, l.connections/2)}
		sessions := strings.Split(joinEach(half.connections, ",", func(i int) string {
			return fmt.Sprint("s", 1+i%100)
		}), ",")
		calls, err := half.warm(contender{
			name: "200 B call", connect: callTool(oldRevision, "/small").overHTTP(c.address, "/rnacos/mcp/s0/"+fullKey),
		})
		if err != nil {
			return err
		}
		writes, err := half.warm(contender{
			name: "`web_send_message`", connect: shortMessage.writers(c.address, keyedPath, sessions),
		})
		if err != nil {
			return err
		}
		return l.compareDuring(data, []*load{calls, writes}, func() error { return c.saveBackup(data) })
	}
}

func (l *lab) compareDuring(data string, loads []*load, backUp func() error) error {
	file, err := os.Stat(databaseFile(data))
	if err != nil {
		return err
	}
	rest := func() error {
		time.Sleep(time.Duration(l.rounds) * l.duration)
		return l.ctx.Err()
	}
	before, beforeErr := driveDuring(loads, rest)
	start := time.Now()
	during, duringErr := driveDuring(loads, backUp)
	took := time.Since(start).Seconds()
	after, afterErr := driveDuring(loads, rest)
	if err := cmp.Or(beforeErr, duringErr, afterErr); err != nil {
		return err
	}
	for i, done := range loads {
		without := percentile(slices.Sorted(slices.Values(slices.Concat(before[i], after[i]))), 99)
		with := percentile(during[i], 99)
		goal := ""
		if file.Size()/1e6 >= backupGoalMB {
			goal = atMost(with/without, backupGoal)
		}
		l.row("Work | >Database MB | >Backup s | >Requests, none failed | >p99 ms without | >p99 ms during | "+
			">Ratio | Goal | >Slowest ms",
			"%s | %d | %.1f | %d | %.2f | %.2f | %.2f× | %s | %.0f",
			done.name, file.Size()/1e6, took, len(during[i]), without, with, with/without, goal, slices.Max(during[i]))
	}
	return nil
}

// driveDuring runs loads together for as long as a job takes, and returns the latencies of each.
func driveDuring(loads []*load, job func() error) ([][]float64, error) {
	latencies := make([][]float64, len(loads))
	failures := make([]error, len(loads))
	ended := make(chan struct{})
	var busy sync.WaitGroup
	for i, next := range loads {
		busy.Go(func() { latencies[i], failures[i] = next.drive(ended) })
	}
	err := job()
	close(ended)
	busy.Wait()
	return latencies, cmp.Or(err, cmp.Or(failures...))
}

// saveBackup has the server copy, sync and verify its database, as it does on schedule.
func (c console) saveBackup(data string) error {
	if _, err := readPage(c.browser.PostForm("http://"+c.address+"/backups/run", nil)); err != nil {
		return err
	}
	for deadline := time.Now().Add(backupPatience); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		// A backup is hidden until it is verified.
		saved, err := filepath.Glob(filepath.Join(data, "backups", "[^.]*.db"))
		if len(saved) > 0 || err != nil {
			return err
		}
		now, err := c.used()
		if err != nil || now.megabytes == 0 {
			return errors.Join(errors.New("the server ended"), err)
		}
	}
	return errors.New("no backup was saved")
}
