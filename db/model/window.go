package model

// PageBytes is the most text on a page that a caller is sent, unless its one record is larger.
const PageBytes = 4 << 20

// Window selects a page of a list.
type Window struct {
	Limit, Offset int
	// MaxBytes, unless zero, ends the page early.
	MaxBytes int
}

// PageAt is the window of a page that a caller is sent.
func PageAt(offset, limit int) Window {
	return Window{Limit: limit, Offset: offset, MaxBytes: PageBytes}
}

// NextOffset leads on from a page of count records, and is zero when none remain.
func (w Window) NextOffset(count, total int) int {
	if count == 0 || w.Offset+count >= total {
		return 0
	}
	return w.Offset + count
}

// Room counts the bytes on a page.
type Room struct {
	most, used int
	started    bool
}

// Room is that of an empty page.
func (w Window) Room() *Room { return &Room{most: w.MaxBytes} }

// Take reports whether one more record fits. The first always does, so that paging makes progress.
func (r *Room) Take(bytes int) bool {
	r.used += bytes
	fits := !r.started || r.most == 0 || r.used <= r.most
	r.started = true
	return fits
}
