package main

func init() {
	suites["transports"] = func(l *lab) error {
		call := func(name, path string, c cutting) scenario {
			return scenario{name: name, start: func() ([]contender, error) { return l.transports(c.of(path)) }}
		}
		return l.compare(
			call("200 B call", "/small", cutting{}),
			call("64 KB call", "/large", cutting{}),
			call("64 KB, cut by fields", "/large", byFields),
			call("64 KB, cut to a budget", "/large", toBudget),
		)
	}
}

// transports is Catflap beside itself: a process for each transport.
func (l *lab) transports(g gateway, w work) ([]contender, error) {
	streamable, err := l.catflap(g, w)
	if err != nil {
		return nil, err
	}
	streamable.name = "Streamable HTTP"

	sse, err := l.catflap(g, w)
	if err != nil {
		return nil, err
	}
	sse.name = "SSE"
	sse.connect = w.overSSE(sse.address, "/rnacos/mcp/sse/"+serverKey+"/"+fullKey)

	stdio, err := l.stdio(g, w)
	return []contender{streamable, sse, stdio}, err
}

func (l *lab) stdio(g gateway, w work) (c contender, err error) {
	data, err := l.gatewayData(g)
	if err != nil {
		return c, err
	}
	cmd := l.command(l.binary, "stdio", "--data", data, serverKey)
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return c, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return c, err
	}
	c.server, err = l.start(cmd, "")
	if err != nil {
		return c, err
	}
	c.name = "stdio"
	c.connect, err = w.overPipes(stdin, stdout)
	return c, err
}
