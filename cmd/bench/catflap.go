package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/catflap/catflap/handlers/apptest/freeport"
)

const (
	serverKey = "bench"
	fullKey   = "bench-key-that-sees-every-tool"
	// halfKey sees the tools whose number is even.
	halfKey = "bench-key-that-sees-half-of-them"

	configurationFile = "catflap.json"
)

// configure applies a configuration file to new data, and returns the data's folder.
func (l *lab) configure(configuration []byte) (string, error) {
	dir, err := os.MkdirTemp(l.dir, "catflap")
	if err != nil {
		return "", err
	}
	file := filepath.Join(dir, configurationFile)
	data := filepath.Join(dir, "data")
	if err := os.WriteFile(file, configuration, 0o600); err != nil {
		return "", err
	}
	return data, finish(l.command(l.binary, "apply", "--data", data, file))
}

// toolsTo are the specs of some tools, and the routes that lead them all to one URL.
func toolsTo(url string, count int) (specs, routes []string) {
	for i := range count {
		specs = append(specs, fmt.Sprintf(`{"name":%q,"description":%q,"inputSchema":%s}`, toolName(i), toolDescription,
			inputOf(url).schema))
		routes = append(routes, fmt.Sprintf(`{"toolName":%q,"routeRule":{"url":%q,"method":"POST"}}`, toolName(i), url))
	}
	return specs, routes
}

// gatewayData is data with one server.
func (l *lab) gatewayData(g gateway) (string, error) {
	specs, routes := toolsTo(l.urlOf(g), g.tools)
	return l.configure(fmt.Appendf(nil,
		`{"toolSpecs":[%s],"servers":[{%s"uniqueKey":%q,"name":"Bench","tools":[%s],"keys":[
		{"name":"full","secret":%q},{"name":"half","secret":%q,"tools":["*0","*2","*4","*6","*8"]}]}]}`,
		strings.Join(specs, ",\n"), g.settings, serverKey, strings.Join(routes, ",\n"), fullKey, halfKey))
}

// serveCatflap starts the binary with its default settings, but for any flags.
func (l *lab) serveCatflap(data string, flags ...string) (server, error) {
	address, err := freeport.Address()
	if err != nil {
		return server{}, err
	}
	args := append([]string{"serve", "--data", data, "--listen", address}, flags...)
	return l.start(l.command(l.binary, args...), address)
}

// catflap is Catflap as a gateway, doing work over Streamable HTTP.
func (l *lab) catflap(g gateway, w work) (contender, error) {
	data, err := l.gatewayData(g)
	if err != nil {
		return contender{}, err
	}
	key := fullKey
	if g.restricted {
		key = halfKey
	}
	var flags []string
	if g.servesTLS {
		flags = []string{"--tls-cert", l.certificateFile(), "--tls-key", l.certificateFile()}
	}
	s, err := l.serveCatflap(data, flags...)
	s.address = g.reachedAt(s.address)
	c := contender{name: "Catflap", server: s, connect: w.overHTTP(s.address, "/rnacos/mcp/"+serverKey+"/"+key)}
	if w.method == "tools/call" {
		c.audit = s.auditCalls
	}
	return c, err
}

// auditCalls fails unless Catflap counted every call and dropped no row of its call log.
func (s server) auditCalls(answered int) error {
	p := newHTTPClient(s.address, "/rnacos/metrics")
	p.req.Header.SetMethod(http.MethodGet)
	metrics, err := p.post(nil, nil)
	if err != nil {
		return err
	}
	for name, want := range map[string]int{"catflap_calls_total": answered, "catflap_call_log_dropped_total": 0} {
		if got, found := total(string(metrics), name); !found {
			return fmt.Errorf("its metrics have no %s", name)
		} else if got != want {
			return fmt.Errorf("%s is %d, not %d", name, got, want)
		}
	}
	return nil
}

// total sums a Prometheus metric over its labels.
func total(metrics, name string) (sum int, found bool) {
	for line := range strings.Lines(metrics) {
		// Calls of no server are those that serve makes for itself as it starts.
		if strings.HasPrefix(line, name+"{") && !strings.Contains(line, `server=""`) ||
			strings.HasPrefix(line, name+" ") {
			value, err := strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndexByte(line, ' '):]), 64)
			sum += int(value)
			found = err == nil
		}
	}
	return sum, found
}
