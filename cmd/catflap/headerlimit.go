package main

import (
	"container/list"
	"context"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// maxArriving is the bytes of unfinished headers in all. Parsed, short lines take twenty times their size.
	maxArriving = 4 << 20
	// A request's headers may weigh usualWeight. What is over that comes out of maxExcess, which all share.
	usualWeight = 4 << 10
	maxExcess   = 16 << 20
	// lineWeight is what net/http spends on a header beside its text.
	lineWeight = 96
)

// headerLimit bounds the memory in the headers of all connections together. net/http only bounds each request's.
type headerLimit struct {
	net.Listener
	excess atomic.Int64

	mu sync.Mutex
	// waiting has the connections whose headers are unfinished, oldest first, and arriving their bytes.
	waiting  list.List
	arriving int
}

func (l *headerLimit) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &headerConn{Conn: conn, limit: l}, nil
}

// watch ties the limit to the server of its connections.
func (l *headerLimit) watch(server *http.Server) {
	server.Handler = l.admit(server.Handler)
	connContext := server.ConnContext
	server.ConnContext = func(ctx context.Context, conn net.Conn) context.Context {
		return context.WithValue(connContext(ctx, conn), headerConnKey{}, headerConnOf(conn))
	}
	server.ConnState = func(conn net.Conn, state http.ConnState) { headerConnOf(conn).enter(state) }
}

// admit refuses a request with large headers while others hold all the room for those.
func (l *headerLimit) admit(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		excess := int64(headerWeight(r) - usualWeight)
		if excess <= 0 {
			next.ServeHTTP(w, r)
			return
		}
		if l.excess.Add(excess) > maxExcess {
			l.excess.Add(-excess)
			// Or net/http would keep the headers while it waits for the body.
			_ = http.NewResponseController(w).SetReadDeadline(time.Now())
			w.Header().Set("Connection", "close")
			http.Error(w, "too many requests with large headers are open; send fewer headers, or try again later",
				http.StatusRequestHeaderFieldsTooLarge)
			return
		}
		r.Context().Value(headerConnKey{}).(*headerConn).excess = excess
		if len(r.RequestURI) > usualWeight {
			w.Header().Set("Connection", "close") // An idle connection keeps its last request line.
		}
		next.ServeHTTP(w, r)
	})
}

func headerWeight(r *http.Request) int {
	weight := len(r.Method) + len(r.RequestURI) + len(r.Host) + len(r.Trailer)*lineWeight
	for name, values := range r.Header {
		for _, value := range values {
			weight += lineWeight + len(name) + len(value)
		}
	}
	return weight
}

// wait counts what a connection has sent so far. The oldest make room, so that stalled clients keep out no others.
func (l *headerLimit) wait(c *headerConn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if c.place == nil {
		c.place = l.waiting.PushBack(c)
	}
	l.arriving += c.received - c.counted
	c.counted = c.received
	for l.arriving > maxArriving {
		oldest := l.waiting.Front().Value.(*headerConn)
		l.remove(oldest)
		go oldest.Close() // Closing waits for a read to end.
	}
}

func (l *headerLimit) remove(c *headerConn) {
	if c.place != nil {
		l.waiting.Remove(c.place)
		l.arriving -= c.counted
		c.place = nil
		c.counted = 0
	}
}

type headerConnKey struct{}

type headerConn struct {
	net.Conn
	limit *headerLimit
	// answering is set from the end of a request's headers to the end of its reply.
	answering atomic.Bool
	received  int
	excess    int64

	// These two are under the limit's lock.
	place   *list.Element
	counted int
}

// headerConnOf looks beneath TLS and other wrappers.
func headerConnOf(conn net.Conn) *headerConn {
	for {
		wrapper, ok := conn.(interface{ NetConn() net.Conn })
		if !ok {
			return conn.(*headerConn)
		}
		conn = wrapper.NetConn()
	}
}

// Read counts nothing for headers that come in one piece, as nearly all do.
func (c *headerConn) Read(into []byte) (int, error) {
	if c.answering.Load() {
		return c.Conn.Read(into)
	}
	if c.received > 0 {
		c.limit.wait(c)
	}
	n, err := c.Conn.Read(into)
	c.received += n
	return n, err
}

// enter gives back what the connection held in its last state.
func (c *headerConn) enter(state http.ConnState) {
	c.answering.Store(state != http.StateNew && state != http.StateIdle)
	if c.excess > 0 {
		c.limit.excess.Add(-c.excess)
		c.excess = 0
	}
	if c.received > 0 {
		c.received = 0
		c.limit.mu.Lock()
		defer c.limit.mu.Unlock()
		c.limit.remove(c)
	}
}
