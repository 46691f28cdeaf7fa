package main

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
)

// console is a running Catflap with an administrator signed in.
type console struct {
	server
	browser *http.Client
}

func (l *lab) serveConsole(data string) (c console, err error) {
	c.server, err = l.serveCatflap(data)
	if err != nil {
		return c, err
	}
	jar, _ := cookiejar.New(nil) // It has no way to fail.
	c.browser = &http.Client{Jar: jar, Transport: &http.Transport{MaxIdleConnsPerHost: l.connections}}
	_, err = readPage(c.browser.PostForm("http://"+c.address+"/sign-in", url.Values{
		"name": {"admin"}, "password": {adminPassword},
	}))
	return c, err
}

func readPage(reply *http.Response, err error) (string, error) {
	if err != nil {
		return "", err
	}
	defer reply.Body.Close()
	html, err := io.ReadAll(reply.Body)
	if reply.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s gave a %d", reply.Request.URL, reply.StatusCode)
	}
	return string(html), err
}

// growing is work whose CPU may grow by goal when the data grows tenfold.
type growing struct {
	name string
	goal float64
	// connect opens a connection, numbered from 0.
	connect func(c console, number int) exchange
}

// showing is a page that must hold some text.
func showing(path, want string, goal float64) growing {
	return growing{"`" + path + "`", goal, func(c console, _ int) exchange {
		return func() error {
			html, err := readPage(c.browser.Get("http://" + c.address + path))
			if err == nil && !strings.Contains(html, want) {
				err = fmt.Errorf("%s does not show %q", path, want)
			}
			return err
		}
	}}
}

// compareSizes does each piece of work on data of the full size and on a tenth of it.
func (l *lab) compareSizes(full int, fill func(size int) (data string, err error), works ...growing) error {
	defer l.stopAfter(len(l.running))
	var consoles [2]console
	for i, size := range []int{full / 10, full} {
		data, err := fill(size)
		if err == nil {
			consoles[i], err = l.serveConsole(data)
		}
		if err != nil {
			return err
		}
	}
	// There are dozens of these, and their goals are wide.
	brief := pace{rounds: l.rounds, duration: l.duration / 4, connections: max(1, l.connections/8)}
	for _, w := range works {
		if !strings.Contains(w.name, l.only) {
			continue
		}
		var sizes []contender
		for i, c := range consoles {
			opened := -1
			sizes = append(sizes, contender{name: []string{"a tenth", "full size"}[i], server: c.server,
				connect: func() (exchange, error) {
					opened++
					return w.connect(c, opened), nil
				}})
		}
		loads, err := brief.measure(l.ctx, sizes)
		if err := cmp.Or(err, l.ctx.Err()); err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
		tenth := medians(loads[0].samples)
		whole := medians(loads[1].samples)
		growth := whole.cpuMicros / tenth.cpuMicros
		l.row("Work | >CPU µs, a tenth | >CPU µs, full | >Growth | Goal | >p50 ms, full",
			"%s | %.0f | %.0f | %.2f× | %s | %.2f",
			w.name, tenth.cpuMicros, whole.cpuMicros, growth, atMost(growth, w.goal), whole.p50)
	}
	return nil
}
