package mcp

import (
	"net/http"
	"sync"

	"github.com/catflap/catflap/handlers/budget"
	"github.com/catflap/catflap/handlers/wire"
)

// runBatch gathers the replies in one array. Those that do not fit leave early, each when it is ready:
// kept, they would hold the memory that the rest of the batch waits for.
func (w work) runBatch(sendEarly func(wire.Frame)) *reply {
	var running sync.WaitGroup
	for _, r := range w.requests {
		running.Go(func() {
			defer r.memory.Release()
			r.run()
			frame := r.reply.frame()
			if frame.Len() > budget.Small && !w.gathered.AddSpare(frame.Len()) {
				sendEarly(frame)
				r.reply.release()
				return
			}
			r.reply.compact()
		})
	}
	running.Wait()

	answer := &reply{}
	answer.start("")
	separator := "["
	for _, r := range w.requests {
		if r.reply.bytes == nil {
			continue
		}
		answer.write(separator)
		answer.bytes = append(answer.bytes, r.reply.bytes...)
		r.reply.release()
		separator = ","
	}
	if len(answer.bytes) > 0 {
		answer.write("]")
	}
	return answer
}

// element sends one reply of a batch as part of a JSON array, or as an event if the stream has begun.
func (s *stream) element(message wire.Frame) {
	if !s.tryElement(message) {
		_ = s.send(message) // A client that has gone needs no reply.
	}
}

func (s *stream) tryElement(message wire.Frame) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.started || s.w == nil {
		return false
	}
	separator := ","
	if !s.inArray {
		s.inArray = true
		separator = "["
		s.w.Header()["Content-Type"] = jsonType
	}
	if message.Write(s.w, separator, "") != nil || http.NewResponseController(s.w).Flush() != nil {
		s.w = nil
	}
	return true
}

// endArray adds the rest of a batch, an array or nothing, and reports whether element had begun an array.
func (s *stream) endArray(rest []byte) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.inArray || s.w == nil {
		return s.inArray
	}
	end := []byte("]")
	if len(rest) > 0 {
		end = rest
		end[0] = ','
	}
	_, _ = s.w.Write(end) // A client that has gone needs no reply.
	return true
}
