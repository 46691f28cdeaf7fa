package backend

import (
	"bufio"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httputil"
	"sync"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/budget"
)

// maxPooledBody keeps the buffers of huge bodies from staying in memory, outside the budget.
const maxPooledBody = 1 << 20

// chunked is fasthttp's Content-Length for such a body. Any other below zero lasts until the connection closes.
const chunked = -1

var gzipReaders = sync.Pool{New: func() any { return new(gzip.Reader) }}

func init() { fasthttp.SetBodySizePoolLimit(maxPooledBody, maxPooledBody) }

// readReply reads a reply's header, and its body once the call's lease has room for it. gzip, which
// tools ask for, is undone on the way, because only then is the size known.
func readReply(ctx context.Context, deadline time.Time, in *bufio.Reader, resp *fasthttp.Response, head bool) error {
	lease := budget.From(ctx)
	lease.Hold(0) // The body of a redirect is not kept.
	resp.SkipBody = true
	err := resp.ReadLimitBody(in, MaxReply)
	resp.SkipBody = false
	status := resp.StatusCode()
	length := resp.Header.ContentLength()
	bodiless := status < http.StatusOK || status == http.StatusNoContent || status == http.StatusNotModified
	if err != nil || head || bodiless || length == 0 {
		return err
	}
	if length > MaxReply {
		return fasthttp.ErrBodyTooLarge
	}
	coding := resp.Header.ContentEncoding()
	plain := len(coding) == 0 || bytes.EqualFold(coding, []byte("identity"))
	// Only a call that may wait pays for a timer.
	if plain && length > 0 && length < budget.Large && lease.TryExpect(length) {
		return resp.ReadBody(in, MaxReply)
	}

	ctx, cancel := context.WithDeadlineCause(ctx, deadline, budget.ErrNoRoom)
	defer cancel()
	if bytes.EqualFold(coding, []byte("gzip")) {
		return readUnsized(ctx, in, resp, readGzip)
	}
	if plain && length < 0 {
		return readUnsized(ctx, in, resp, budget.ReadAll)
	}
	size := length
	if !plain {
		size = MaxReply
	}
	if err := lease.Expect(ctx, size); err != nil {
		return err
	}
	if size >= budget.Large {
		if err := lease.TakeTurn(ctx); err != nil {
			return err
		}
	}
	if err := resp.ReadBody(in, MaxReply); err != nil || length != chunked {
		return err
	}
	return resp.Header.ReadTrailer(in)
}

type bodyReader func(context.Context, io.Reader, *budget.Lease) ([]byte, error)

func readUnsized(ctx context.Context, in *bufio.Reader, resp *fasthttp.Response, read bodyReader) error {
	length := resp.Header.ContentLength()
	sized := &io.LimitedReader{R: in, N: int64(length)}
	var source io.Reader = in
	if length == chunked {
		source = httputil.NewChunkedReader(in)
	} else if length > 0 {
		source = sized
	}
	body, err := read(ctx, source, budget.From(ctx))
	resp.Header.Del("Content-Encoding")
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	corrupt = corrupt || errors.Is(err, gzip.ErrHeader) || errors.Is(err, gzip.ErrChecksum)
	corrupt = corrupt || (errors.Is(err, io.ErrUnexpectedEOF) && sized.N == 0) // All came, and gzip wants more.
	switch {
	case corrupt && resp.StatusCode() >= http.StatusMultipleChoices: // The status says more.
		resp.SetConnectionClose()
		return nil
	case corrupt:
		return model.Errorf(model.BackendError, "httptool.reply_not_decompressed",
			"the backend's reply could not be decompressed as %q", "gzip")
	case err != nil:
		return err
	case len(body) > MaxReply:
		return fasthttp.ErrBodyTooLarge
	case sized.N > 0:
		return io.ErrUnexpectedEOF
	}
	resp.SetBodyRaw(body)
	if length == chunked {
		return resp.Header.ReadTrailer(in)
	}
	return nil
}

func readGzip(ctx context.Context, source io.Reader, lease *budget.Lease) ([]byte, error) {
	unpacker := gzipReaders.Get().(*gzip.Reader)
	defer gzipReaders.Put(unpacker)
	err := unpacker.Reset(source)
	if errors.Is(err, io.EOF) { // The body is empty.
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return budget.ReadAll(ctx, unpacker, lease)
}
