package budget

import "testing"

func TestASmallHeapMayGatherMoreGarbageAndALargeOneMayNot(t *testing.T) {
	for _, c := range []struct {
		name                    string
		inUse                   uint64
		frugalJobs, usual, want int
	}{
		{"not watched", 0, 0, 100, 100},
		{"tiny", 1 << 20, 0, 100, 400},
		{"small", 12 << 20, 0, 100, 200},
		{"large", 400 << 20, 0, 100, 103},
		{"GOGC=50", 12 << 20, 0, 50, 100},
		{"GOGC=off", 12 << 20, 0, -1, -1},
		{"during an import", 12 << 20, 1, 100, 15},
	} {
		a := allowance{inUse: c.inUse, frugalJobs: c.frugalJobs}
		got := a.percent(c.usual)
		if got != c.want {
			t.Errorf("%s: %d%%, want %d%%", c.name, got, c.want)
		}
	}
}
