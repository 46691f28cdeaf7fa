package db

import (
	"database/sql/driver"
	"fmt"
	"strconv"
	"strings"

	"github.com/catflap/catflap/db/model"
)

// latenciesColumn stores a histogram as "micros:calls " for each duration. A chart reads thousands, so it is not JSON.
type latenciesColumn struct{ counts *model.Latencies }

func (c latenciesColumn) Value() (driver.Value, error) {
	var text []byte
	for micros, calls := range *c.counts {
		text = append(strconv.AppendInt(text, micros, 10), ':')
		text = append(strconv.AppendInt(text, calls, 10), ' ')
	}
	return string(text), nil
}

// Scan uses the map of the last row again.
func (c latenciesColumn) Scan(source any) error {
	text, _ := source.(string)
	if *c.counts == nil {
		*c.counts = model.Latencies{}
	}
	clear(*c.counts)
	for pair := range strings.FieldsSeq(text) {
		duration, count, _ := strings.Cut(pair, ":")
		micros, microsErr := strconv.ParseInt(duration, 10, 64)
		calls, callsErr := strconv.ParseInt(count, 10, 64)
		if microsErr != nil || callsErr != nil {
			// Never shown in the console: a fault of ours, which goes to the log.
			return fmt.Errorf("a histogram holds %q", pair)
		}
		(*c.counts)[micros] = calls
	}
	return nil
}
