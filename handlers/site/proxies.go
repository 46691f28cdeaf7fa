package site

import (
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
)

// Proxies are the networks whose X-Forwarded-For is believed.
type Proxies []netip.Prefix

// ParseProxies reads networks and single addresses.
func ParseProxies(networks []string) (Proxies, error) {
	var proxies Proxies
	for _, given := range networks {
		network, err := parseNetwork(strings.TrimSpace(given))
		if err != nil {
			return nil, model.Problemf("site.trusted_proxy",
				"--trusted-proxy should look like 10.0.0.0/8 or 127.0.0.1, not %q", given)
		}
		proxies = append(proxies, network)
	}
	return proxies, nil
}

func parseNetwork(text string) (netip.Prefix, error) {
	address, err := parseAddress(text)
	if err != nil {
		return netip.ParsePrefix(text)
	}
	return address.Prefix(address.BitLen())
}

// parseAddress drops a zone, which is free text.
func parseAddress(text string) (netip.Addr, error) {
	address, err := netip.ParseAddr(text)
	return address.Unmap().WithZone(""), err
}

// parseHop allows a port, which some proxies add.
func parseHop(text string) (netip.Addr, error) {
	host, _, err := net.SplitHostPort(text)
	if err != nil {
		host = text
	}
	return parseAddress(host)
}

// Resolve makes each request's RemoteAddr that of the client behind the proxies.
func (p Proxies) Resolve(next http.Handler) http.Handler {
	if len(p) == 0 {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		peer, err := parseHop(r.RemoteAddr)
		if err == nil && p.contain(peer) {
			r.RemoteAddr = netip.AddrPortFrom(p.behind(peer, r.Header), 0).String()
		}
		next.ServeHTTP(w, r)
	})
}

// behind reads the hops from the nearest, and stops at the first that is no proxy: it wrote all those before it.
func (p Proxies) behind(client netip.Addr, header http.Header) netip.Addr {
	hops := strings.Split(strings.Join(header.Values("X-Forwarded-For"), ","), ",")
	for _, hop := range slices.Backward(hops) {
		address, err := parseHop(strings.TrimSpace(hop))
		if err != nil || !p.contain(client) {
			break
		}
		client = address
	}
	return client
}

func (p Proxies) contain(address netip.Addr) bool {
	return slices.ContainsFunc(p, func(network netip.Prefix) bool { return network.Contains(address) })
}

// Client is the address that a request comes from.
func Client(r *http.Request) string {
	host, _, _ := net.SplitHostPort(r.RemoteAddr)
	return host
}
