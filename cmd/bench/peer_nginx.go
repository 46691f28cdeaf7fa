package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/catflap/catflap/handlers/apptest/freeport"
)

const nginxConfiguration = `daemon off; master_process off; pid nginx.pid; error_log stderr;
events { worker_connections 4096; }
http {
	access_log off; keepalive_requests 100000000; keepalive_timeout 1h;
	client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
	upstream api { server %s; keepalive 1024; keepalive_requests 100000000; }
	server {
		listen %s;
		location / { proxy_pass http://api; proxy_http_version 1.1; proxy_set_header Connection ""; proxy_buffers 4 64k; }
	}
}`

// nginx is the floor: it passes the same bytes to the same API, and knows nothing of MCP or JSON.
// There is none where it is not installed.
func (l *lab) nginx(path string) ([]contender, error) {
	program, missing := exec.LookPath("nginx")
	if missing != nil {
		program, missing = exec.LookPath("/usr/sbin/nginx")
		if missing != nil {
			return nil, nil //nolint:nilerr // It is optional.
		}
	}
	address, err := freeport.Address()
	if err != nil {
		return nil, err
	}
	file := filepath.Join(l.dir, "nginx.conf")
	if err := os.WriteFile(file, fmt.Appendf(nil, nginxConfiguration, l.api, address), 0o600); err != nil {
		return nil, err
	}
	s, err := l.start(l.command(program, "-p", l.dir, "-c", file, "-e", "stderr"), address)
	return []contender{{name: "nginx, no JSON work", server: s, connect: func() (exchange, error) {
		p := newHTTPClient(address, path)
		arguments := []byte(toolArguments)
		return func() error {
			reply, err := p.post(nil, arguments)
			if err == nil && string(reply) != replies[path] {
				err = fmt.Errorf("wrong reply: %.400s", reply)
			}
			return err
		}, nil
	}}}, err
}
