package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"
)

// gateway is what every contender of a scenario offers.
type gateway struct {
	tools int
	// path is the API's path to which the tools lead.
	path string
	// restricted shows the caller half of the tools. Peers simply hold only that half.
	restricted bool
	// secure reaches the API over TLS.
	secure bool
	// servesTLS is called over TLS.
	servesTLS bool
	// settings are more members of Catflap's server, in JSON, each with a comma after it.
	settings string
	// allPeers adds go-sdk and nginx to the contest.
	allPeers bool
}

func (l *lab) urlOf(g gateway) string {
	if g.secure {
		return "https://" + l.secureAPI + g.path
	}
	return "http://" + l.api + g.path
}

func (g gateway) reachedAt(address string) string {
	if g.servesTLS {
		return overTLS + address
	}
	return address
}

func (g gateway) visible() int {
	if g.restricted {
		return g.tools / 2
	}
	return g.tools
}

// contest starts Catflap, then mcp-go, against which goals are set, then the other peers.
func (l *lab) contest(g gateway, w work) func() ([]contender, error) {
	return func() ([]contender, error) {
		ours, err := l.catflap(g, w)
		if err != nil {
			return nil, err
		}
		contenders := []contender{ours}
		args := []string{strconv.Itoa(g.visible()), l.urlOf(g)}
		if g.servesTLS {
			args = append(args, l.certificateFile())
		}
		for _, peer := range []struct {
			name, role string
			env        []string
		}{
			{"mcp-go", "mcp-go", nil},
			{"mcp-go, GOGC=800", "mcp-go", []string{"GOGC=800"}},
			{"go-sdk", "go-sdk", nil},
		} {
			if peer.role == "go-sdk" && !g.allPeers {
				continue
			}
			s, err := l.startRole(peer.role, peer.env, args...)
			if err != nil {
				return nil, err
			}
			contenders = append(contenders, contender{
				name: peer.name, server: s, connect: w.overHTTP(g.reachedAt(s.address), "/mcp"),
			})
		}
		if !g.allPeers {
			return contenders, nil
		}
		floor, err := l.nginx(g.path)
		return append(contenders, floor...), err
	}
}

// peerRole makes a role of a gateway that is built on an SDK. A third argument is a certificate to serve.
func peerRole(build func(tools int, url string) (http.Handler, error)) func(string, []string) error {
	return func(address string, args []string) error {
		tools, err := strconv.Atoi(args[0])
		if err != nil {
			return err
		}
		handler, err := build(tools, args[1])
		if err != nil {
			return err
		}
		peer := &http.Server{Addr: address, Handler: handler, ReadHeaderTimeout: patience}
		if len(args) > 2 {
			return peer.ListenAndServeTLS(args[2], args[2])
		}
		return peer.ListenAndServe()
	}
}

var peerClient = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 1024, IdleConnTimeout: time.Hour}}

// forward is a peer's call to the API, on a connection that is kept alive.
func forward(ctx context.Context, url string, arguments []byte) (string, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(arguments))
	if err != nil {
		return "", err
	}
	req.Header.Set("Content-Type", "application/json")
	resp, err := peerClient.Do(req)
	if err != nil {
		return "", err
	}
	defer func() { _ = resp.Body.Close() }()
	body, err := io.ReadAll(resp.Body)
	if err == nil && resp.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", resp.Status, body)
	}
	return string(body), err
}
