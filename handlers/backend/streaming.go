package backend

import (
	"errors"
	"net/http"
	"net/url"
)

var errLeavesHost = errors.New("it redirects to another host or method; correct the URL")

// Streaming is HTTP for many replies at once that arrive bit by bit. It follows redirects that
// stay on the host.
func (c *Client) Streaming() *http.Client {
	transport := c.standard.Transport.(*http.Transport).Clone()
	transport.MaxConnsPerHost, transport.MaxIdleConnsPerHost = 0, maxInFlight
	transport.MaxResponseHeaderBytes, transport.DisableCompression = maxReplyHeaders, true
	return &http.Client{
		Transport: poster{c, transport},
		CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
			if first := earlier[0]; len(earlier) > maxRedirects || next.Method != first.Method || !SameHost(first.URL, next.URL) {
				return errLeavesHost
			}
			return nil
		},
	}
}

// SameHost reports whether the secrets that are meant for one URL may be sent to another.
func SameHost(from, to *url.URL) bool { return mayRedirect(originOf(from), originOf(to)) }

// Reason is why a request of Streaming's failed, without its URL, which may hold a secret.
func Reason(err error) string {
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	return reason(err)
}
