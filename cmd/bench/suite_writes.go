package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// write is a call that stores a text of some words in a table. options are further arguments, each with its comma.
type write struct {
	name, table, options string
	words                int
}

var (
	shortMessage = write{name: "web_send_message, 20 words", table: "messages", words: 20}
	longMessage  = write{name: "web_send_message, 400 words", table: "messages", words: 400}
	shortMemory  = write{name: "web_add_memory, 20 words", table: "memories", words: 20}
	plainMemory  = write{"web_add_memory, 20 words, `max_similar: 0`", "memories", `"max_similar":0,`, 20}
)

func init() {
	suites["writes"] = func(l *lab) error {
		contest := func(w write, goal float64) scenario { return scenario{name: w.name, start: l.writeContest(w, goal)} }
		long := contest(longMessage, 1)
		err := l.compare(contest(shortMessage, 2.5), contest(shortMemory, 2.5), contest(plainMemory, 2.5), long)
		if err != nil {
			return err
		}
		if _, missing := exec.LookPath("strace"); missing != nil {
			return nil //nolint:nilerr // It is optional.
		}
		return l.compare(l.withSlowSync(contest(shortMessage, 8), 3), l.withSlowSync(contest(shortMemory, 8), 3),
			l.withSlowSync(long, 3))
	}
}

// withSlowSync stands in for a slower disk: strace holds each sync of both servers back, and stops at no other call.
func (l *lab) withSlowSync(s scenario, millis int) scenario {
	return scenario{name: fmt.Sprintf("%s, %d ms added to each sync", s.name, millis),
		start: func() ([]contender, error) {
			defer func() { l.launcher = nil }()
			// With -D the server keeps the process id, and so its CPU time is what is measured.
			l.launcher = []string{"strace", "-D", "-f", "--seccomp-bpf", "-o", os.DevNull, "-e",
				"trace=fsync,fdatasync",
				"-e", fmt.Sprintf("inject=fsync,fdatasync:delay_exit=%dms", millis)}
			return s.start()
		}}
}

// serveBuiltins starts Catflap on new data, with the built-in tools at keyedPath.
func (l *lab) serveBuiltins() (s server, data string, err error) {
	data, err = l.builtinData()
	if err == nil {
		s, err = l.serveCatflap(data)
	}
	return s, data, err
}

// newChatter makes text that differs each time, in made-up words and Chinese with a natural spread of frequencies.
func newChatter(seed int) func(words int) string {
	ranks := rand.NewZipf(rand.New(rand.NewPCG(uint64(seed), 1)), 1.1, 2, 30000)
	return func(words int) string {
		var text bytes.Buffer
		for range words {
			rank := ranks.Uint64()
			if rank%4 == 0 {
				text.WriteRune(rune(0x4e00 + rank/4%3000))
				text.WriteRune(rune(0x4e00 + rank/7%3000))
			} else {
				text.WriteString(strconv.FormatUint(rank*7919+50000, 36) + " ")
			}
		}
		return strings.TrimSpace(text.String())
	}
}

// writeContest has each connection write to a session or target of its own.
func (l *lab) writeContest(w write, goal float64) func() ([]contender, error) {
	return func() ([]contender, error) {
		ours, data, err := l.serveBuiltins()
		if err != nil {
			return nil, err
		}
		sessions := make([]string, l.connections)
		setUp := newHTTPClient(ours.address, keyedPath)
		for i := range sessions {
			created, err := setUp.callBuiltin("web_create_session", `{"confirm":true}`)
			if err != nil {
				return nil, err
			}
			sessions[i] = created.Get("session_id").Str
		}
		dir, err := os.MkdirTemp(l.dir, "peer")
		if err != nil {
			return nil, err
		}
		peerFile := filepath.Join(dir, "store.db")
		peer, err := l.startRole("mcp-go-store", nil, append([]string{peerFile}, sessions...)...)
		return []contender{
			{name: "Catflap", server: ours, connect: w.writers(ours.address, keyedPath, sessions),
				audit: func(answered int) error {
					if err := ours.auditCalls(answered + len(sessions)); err != nil {
						return err
					}
					return ours.auditRows(databaseFile(data), w.table)(answered)
				}},
			{
				name: "mcp-go, a transaction a call", server: peer, rateGoal: goal,
				connect: w.writers(peer.address, "/mcp", sessions), audit: peer.auditRows(peerFile, w.table),
			},
		}, err
	}
}

func (w write) writers(address, path string, sessions []string) func() (exchange, error) {
	opened := 0
	return func() (exchange, error) {
		p := newHTTPClient(address, path)
		session := sessions[opened]
		chatter := newChatter(opened)
		opened++
		return func() (err error) {
			if w.table == "messages" {
				_, err = p.callBuiltin("web_send_message", `{"confirm":true,"session_id":"`+session+`","content":"`+
					chatter(w.words)+`"}`)
			} else {
				_, err = p.callBuiltin("web_add_memory", `{"confirm":true,`+w.options+`"target_id":"`+session+`","title":"`+
					chatter(3)+`","content":"`+chatter(w.words)+`"}`)
			}
			return err
		}, nil
	}
}

// auditRows kills the server, and fails unless its database holds a row for every write that was answered.
func (s server) auditRows(path, table string) func(answered int) error {
	return func(answered int) error {
		if err := s.process.Kill(); err != nil {
			return err
		}
		store, err := openDurable(path)
		if err != nil {
			return err
		}
		defer func() { _ = store.Close() }()
		var rows int
		if err := store.QueryRow(`SELECT count(*) FROM ` + table).Scan(&rows); err != nil || rows == answered {
			return err
		}
		return fmt.Errorf("%d writes were answered, and %s has %d rows", answered, table, rows)
	}
}
