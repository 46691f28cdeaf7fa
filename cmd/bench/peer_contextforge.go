package main

import (
	"crypto/rand"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"

	"github.com/catflap/catflap/handlers/apptest/freeport"
)

var contextForgePython = flag.String("contextforge", "",
	"a Python that has mcp-contextforge-gateway, for the gateways suite")

// contextForge runs as one worker on SQLite. It may reach loopback, and its rate limits are off.
func (l *lab) contextForge(g gateway, w work) (contender, error) {
	dir, err := os.MkdirTemp(l.dir, "contextforge")
	if err != nil {
		return contender{}, err
	}
	settings := []string{"SSRF_ALLOW_LOCALHOST=true", "RATE_LIMITING_ENABLED=false", "REQUIRE_USER_IN_DB=false"}
	for name := range strings.FieldsSeq(`JWT_SECRET_KEY AUTH_ENCRYPTION_SECRET PLATFORM_ADMIN_PASSWORD
		DEFAULT_USER_PASSWORD BASIC_AUTH_PASSWORD`) {
		settings = append(settings, name+"=a!"+rand.Text()+strings.ToLower(rand.Text()))
	}
	module := func(args ...string) *exec.Cmd {
		cmd := l.command(*contextForgePython, append([]string{"-m"}, args...)...)
		cmd.Dir = dir
		cmd.Env = append(cmd.Env, settings...)
		return cmd
	}
	token, err := module("mcpgateway.utils.create_jwt_token", "--username", "admin@example.com", "--admin").Output()
	if err != nil {
		return contender{}, fmt.Errorf("making a token: %w", err)
	}
	w.bearer = strings.TrimSpace(string(token))
	address, err := freeport.Address()
	if err != nil {
		return contender{}, err
	}
	host, port, _ := net.SplitHostPort(address) // A listener gave it.
	s, err := l.start(module("uvicorn", "mcpgateway.main:app", "--host", host, "--port", port), address)
	if err != nil {
		return contender{}, err
	}
	l.running = append(l.running, func() { // It forks helpers, which would outlive it.
		helpers, _ := s.process.Children()
		for _, helper := range helpers {
			_ = helper.Kill()
		}
	})

	api := newHTTPClient(address, "/tools")
	api.req.Header.Set("Authorization", "Bearer "+w.bearer)
	for i := range g.tools {
		_, err := api.post(nil, fmt.Appendf(nil, `{"tool":{"name":%q,"description":%q,"inputSchema":%s,
			"url":%q,"integration_type":"REST","request_type":"POST"}}`,
			toolName(i), toolDescription, toolSchema, l.urlOf(g)))
		if err != nil {
			return contender{}, err
		}
	}
	if w.method == "tools/call" { // It respells names.
		w.params = []string{strings.ReplaceAll(w.params[0], "_", "-"), w.params[1]}
	}
	return contender{server: s, connect: w.overHTTP(address, "/mcp/")}, nil
}
