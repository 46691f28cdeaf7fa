package main

import (
	"fmt"
	"time"
)

const (
	memoryHeading = "State | >RSS | Goal"
	idleStreams   = 10_000
	// idleWait lets what start-up began come to its end.
	idleWait = 2 * time.Second
)

// Resident memory of a gateway with 50 tools, which includes the pages of the binary that it has touched.
func init() {
	suites["memory"] = func(l *lab) error {
		w := callTool(oldRevision, "/small")
		c, err := l.catflap(gateway{tools: 50, path: "/small"}, w)
		if err != nil {
			return err
		}
		report := func(state string, figure, goal float64, unit string) {
			l.row(memoryHeading, "%s | %.1f %s | %s", state, figure, unit, verdict(fmt.Sprintf("≤ %g %s", goal, unit),
				figure <= goal))
		}
		time.Sleep(idleWait)
		idle, err := c.used()
		if err != nil {
			return err
		}
		report("Idle", idle.megabytes, 50, "MB")
		own, err := c.ownMegabytes()
		if err == nil {
			l.row(memoryHeading, "Of that, not pages of files | %.1f MB | ", own)
		}

		loads, err := l.measure(l.ctx, []contender{c})
		if err != nil {
			return err
		}
		report("Under the load of 200 B calls", medians(loads[0].samples).megabytes, 100, "MB")

		before, err := c.used()
		for i := 0; i < idleStreams && err == nil; i++ {
			_, _, err = openStream(c.address, "/rnacos/mcp/sse/"+serverKey+"/"+fullKey)
		}
		if err != nil {
			return err
		}
		after, err := c.used()
		if err != nil {
			return err
		}
		report("More for each of 10,000 idle SSE streams", (after.megabytes-before.megabytes)*1e3/idleStreams, 50, "KB")
		return nil
	}
}
