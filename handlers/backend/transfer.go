package backend

import (
	"context"
	"net"
	"net/http"
	"time"
)

// Transfers carries files of any size under the policy. A transfer may take as long as it needs, and fails
// once no byte has moved for the time of patience.
func (c *Client) Transfers(patience time.Duration) *http.Client {
	t := c.newTransport()
	t.DisableCompression = true
	t.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		conn, err := c.policy.dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return movingConn{conn, patience}, nil
	}
	return &http.Client{Transport: t, CheckRedirect: checkRedirect}
}

// movingConn moves both deadlines at each step, because the read of a reply waits through the whole request.
type movingConn struct {
	net.Conn
	patience time.Duration
}

func (c movingConn) Read(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.patience)) // It fails only on a closed connection, as the read then does.
	return c.Conn.Read(p)
}

func (c movingConn) Write(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.patience))
	return c.Conn.Write(p)
}
