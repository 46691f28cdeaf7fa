package mcp

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"sync"

	"github.com/catflap/catflap/handlers/budget"
	"github.com/catflap/catflap/handlers/wire"
)

const (
	// smallBody is the size up to which a body is bounded by the limit on connections alone, while memory lasts.
	smallBody = 128 << 10

	maxBodyMiBPerKey = 128
	maxBodyMiB       = 256
)

// bodies bounds the memory that large requests take together, from their first byte to their reply.
type bodies struct {
	mu    sync.Mutex
	quota quota
}

func newBodies() *bodies {
	return &bodies{quota: newQuota("MiB of large requests", maxBodyMiBPerKey, maxBodyMiB)}
}

// body is what a client sent. It must be released when its reply has left.
type body struct {
	bytes []byte
	// counted is nil for a small body, which has taken no share.
	counted *bodies
	keyID   string
	share   int
}

func (b *body) count(all *bodies, keyID string, size int) error {
	mebibytes := (size + 1<<20 - 1) >> 20
	all.mu.Lock()
	defer all.mu.Unlock()
	err := all.quota.takeMany(keyID, mebibytes)
	if err == nil {
		b.counted = all
		b.keyID = keyID
		b.share = mebibytes
	}
	return err
}

func (b body) release() {
	if b.counted == nil {
		return
	}
	b.counted.mu.Lock()
	defer b.counted.mu.Unlock()
	b.counted.quota.giveMany(b.keyID, b.share)
}

// read returns false when it has refused the request.
func (all *bodies) read(w http.ResponseWriter, r *http.Request, keyID string) (b body, ok bool) {
	if r.ContentLength > wire.MaxRequest {
		refuse(w, http.StatusRequestEntityTooLarge, wire.ErrTooLarge)
		return b, false
	}
	size := int(r.ContentLength)
	var err error
	if size < 0 { // A body of unknown length counts as the largest, once it is no longer small.
		b.bytes, err = io.ReadAll(io.LimitReader(r.Body, smallBody+1))
		size = len(b.bytes)
		if size > smallBody {
			size = wire.MaxRequest
		}
	}
	if err == nil && (size > smallBody || size > budget.Small && budget.Crowded()) {
		if err := b.count(all, keyID, size); err != nil {
			w.Header().Set("Retry-After", "1")
			refusef(w, http.StatusTooManyRequests, "%v", err)
			return b, false
		}
	}
	switch {
	case r.ContentLength >= 0:
		b.bytes = make([]byte, size)
		_, err = io.ReadFull(r.Body, b.bytes)
	case err == nil && size > smallBody:
		rest := http.MaxBytesReader(w, r.Body, int64(size-len(b.bytes)))
		b.bytes, err = io.ReadAll(io.MultiReader(bytes.NewReader(b.bytes), rest))
	}
	if err != nil {
		b.release()
		refuseUnread(w, err)
	}
	return b, err == nil
}

func refuseUnread(w http.ResponseWriter, err error) {
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		refuse(w, http.StatusRequestEntityTooLarge, wire.ErrTooLarge)
	} else if errors.Is(err, os.ErrDeadlineExceeded) {
		refusef(w, http.StatusRequestTimeout, "the body arrived too slowly")
	} else {
		refuse(w, http.StatusBadRequest, wire.Errorf(wire.ParseError, "Parse error: the body was cut short"))
	}
}
