package db

import (
	"database/sql"
	"errors"

	"github.com/catflap/catflap/db/model"
)

// Never shown: it only stops the reading of rows.
var errPageFull = errors.New("the page is full")

// windowRows returns the rows of a query that ends in its ORDER BY, as far as a window reaches. cut
// reports that the window's bytes ended it before its limit did.
func windowRows[T any](
	tx *Tx, into fields[T], window model.Window, query string, args ...any,
) (list []T, cut bool, err error) {
	var row, blank T
	meter := newRowMeter(into(&row))
	room := window.Room()
	err = tx.each(meter.targets, func() error {
		if !room.Take(meter.size()) {
			return errPageFull
		}
		list = append(list, row)
		row = blank
		return nil
	}, query+" LIMIT ? OFFSET ?", append(args[:len(args):len(args)], window.Limit, window.Offset)...)
	if errors.Is(err, errPageFull) {
		return list, true, nil
	}
	return list, false, err
}

// isLastPage reports whether a page shows, without a count, that it ends its list.
func isLastPage(rows int, cut bool, window model.Window) bool {
	return !cut && rows < window.Limit && (rows > 0 || window.Offset == 0)
}

// rowMeter measures the rows that are scanned into its targets.
type rowMeter struct{ targets []any }

func newRowMeter(targets []any) rowMeter {
	for i, target := range targets {
		if scanner, ok := target.(sql.Scanner); ok {
			targets[i] = &measuredColumn{scanner: scanner}
		}
	}
	return rowMeter{targets}
}

// size is the bytes of text in the last row.
func (m rowMeter) size() (bytes int) {
	for _, target := range m.targets {
		switch value := target.(type) {
		case *string:
			bytes += len(*value)
		case *[]byte:
			bytes += len(*value)
		case *measuredColumn:
			bytes += value.size
		}
	}
	return bytes
}

// measuredColumn notes the size of a column that is decoded as it is scanned.
type measuredColumn struct {
	scanner sql.Scanner
	size    int
}

func (c *measuredColumn) Scan(source any) error {
	text, _ := source.(string)
	c.size = len(text)
	return c.scanner.Scan(source)
}
