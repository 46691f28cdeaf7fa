package mcp

import (
	"slices"
	"sync"

	"github.com/catflap/catflap/handlers/wire"
)

// maxPooled keeps the buffer of one huge reply from staying in memory.
const maxPooled = 1 << 20

var buffers = sync.Pool{New: func() any { return new(make([]byte, 0, 4<<10)) }}

// reply is a response being built in a pooled buffer.
type reply struct {
	bytes  []byte
	pooled *[]byte
	// shared belongs at offset cut. It is the catalog's, and is sent without being copied.
	shared []byte
	cut    int
}

func (r *reply) start(text string) {
	r.pooled = buffers.Get().(*[]byte)
	r.bytes = (*r.pooled)[:0]
	r.write(text)
}

func (r *reply) write(text string) { r.bytes = append(r.bytes, text...) }

func (r *reply) share(part []byte) { r.shared, r.cut = part, len(r.bytes) }

// addMembers puts members, which start with a comma, into the non-empty object that was written last.
func (r *reply) addMembers(members string) {
	r.bytes = append(append(r.bytes[:len(r.bytes)-1], members...), '}')
}

func (r *reply) frame() wire.Frame { return wire.Frame{r.bytes[:r.cut], r.shared, r.bytes[r.cut:]} }

// compact moves the reply out of its pooled buffer, which may be far larger, before a long wait.
func (r *reply) compact() {
	frame := r.frame()
	whole := slices.Concat(frame[:]...)
	r.release()
	r.bytes = whole
}

func (r *reply) release() {
	if r.pooled != nil && cap(r.bytes) <= maxPooled {
		*r.pooled = r.bytes
		buffers.Put(r.pooled)
	}
	*r = reply{}
}
