package main

import (
	"cmp"
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	_ "modernc.org/sqlite"
)

const (
	activityPassword = "bench-password"
	activityHistory  = 28 * 24 * time.Hour
)

// The console's activity pages on a million calls and audit entries, beside a tenth as many.
// The rare values belong to the oldest row alone, which is the worst case for a scan.
func init() {
	suites["activity"] = func(l *lab) error {
		defer l.stopAfter(len(l.running))
		var consoles []activityConsole
		for _, rows := range []int{1_000_000, 100_000} {
			console, err := l.activityConsole(rows)
			if err != nil {
				return err
			}
			consoles = append(consoles, console)
		}
		day := func(ago int) string { return time.Now().UTC().AddDate(0, 0, -ago).Format(time.DateOnly) }
		oneDay := "since=" + day(20) + "&until=" + day(19)
		var scenarios []scenario
		for _, page := range [][2]string{
			{"/calls", "Older"}, {"/calls?before=20000", "Newer"}, {"/calls?outcome=failed", "Older"}, {"/calls?" + oneDay, "Older"},
			{"/calls?server=rare", `id="call-1"`}, {"/calls?tool=rare", `id="call-1"`}, {"/calls?actor=key:rare", `id="call-1"`}, {"/calls?door=sse", `id="call-1"`},
			{"/audit", "Older"}, {"/audit?door=http", "Older"}, {"/audit?" + oneDay, "Older"}, {"/audit?subject=rare", "key:rare"},
			{"/audit?server=rare", "key:rare"}, {"/audit?actor=key:rare", "web_rare"}, {"/audit?operation=web_rare", "key:rare"},
			{"/overview", "tool_1"}, {"/overview?period=30d", "tool_1"},
		} {
			scenarios = append(scenarios, scenario{"`" + page[0] + "`", 0.67, func() ([]contender, error) {
				return []contender{consoles[0].showing(page[0], page[1]), consoles[1].showing(page[0], page[1])}, nil
			}})
		}
		return l.compare(scenarios...)
	}
}

// activityConsole is a Catflap with an administrator signed in.
type activityConsole struct {
	server
	rows    int
	browser *http.Client
}

func (l *lab) activityConsole(rows int) (c activityConsole, err error) {
	data, err := l.gatewayData(1, "/small")
	if err != nil {
		return c, err
	}
	if err := fillLogs(data, rows); err != nil {
		return c, err
	}
	return l.signedInConsole(data, rows)
}

// signedInConsole serves data that holds some number of rows.
func (l *lab) signedInConsole(data string, rows int) (c activityConsole, err error) {
	addUser := l.command(l.binary, "user", "add", "--data", data, "--role", "administrator", "admin")
	addUser.Stdin = strings.NewReader(activityPassword + "\n")
	// The first scheduled backup would otherwise be charged to whichever page was being measured.
	noBackups := l.command(l.binary, "call", "--data", data, "registry_set_backup_schedule", `{"enabled":false}`)
	if err := cmp.Or(finish(addUser), finish(noBackups)); err != nil {
		return c, err
	}
	jar, _ := cookiejar.New(nil) // It has no way to fail.
	c.rows, c.browser = rows, &http.Client{Jar: jar, Transport: &http.Transport{MaxIdleConnsPerHost: l.connections}}
	if c.server, err = l.serveCatflap(data); err != nil {
		return c, err
	}
	reply, err := c.browser.PostForm("http://"+c.address+"/sign-in", url.Values{"name": {"admin"}, "password": {activityPassword}})
	if err != nil {
		return c, err
	}
	return c, reply.Body.Close()
}

func (c activityConsole) showing(path, want string) contender {
	fetch := func() error {
		reply, err := c.browser.Get("http://" + c.address + path)
		if err != nil {
			return err
		}
		defer reply.Body.Close()
		html, err := io.ReadAll(reply.Body)
		if err == nil && (reply.StatusCode != http.StatusOK || !strings.Contains(string(html), want)) {
			err = fmt.Errorf("%s gave a %d without %q", path, reply.StatusCode, want)
		}
		return err
	}
	return contender{name: fmt.Sprintf("%d rows", c.rows), server: c.server, connect: func() (exchange, error) { return fetch, nil }}
}

// fillLogs writes four weeks of history straight to the files, since calls cannot be backdated:
// 50 tools and 3 keys, with one call in 37 failing.
func fillLogs(data string, rows int) error {
	file, err := sql.Open("sqlite", filepath.Join(data, "calls.db"))
	if err != nil {
		return err
	}
	defer file.Close()
	file.SetMaxOpenConns(1)
	if _, err := file.Exec(`ATTACH ? AS store`, filepath.Join(data, "catflap.db")); err != nil {
		return err
	}
	_, err = file.Exec(fmt.Sprintf(`PRAGMA cache_size = -200000; PRAGMA store.cache_size = -200000; BEGIN;
		DELETE FROM calls; DELETE FROM call_details; DELETE FROM call_floors; DELETE FROM call_ceilings; DELETE FROM call_totals;
		DELETE FROM audit_entries;
		WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 299)
		INSERT INTO call_kinds SELECT i, '', 'bench', 'tool_' || (i %% 50), 'key:' || (i %% 3), 'http', iif(i < 150, 'ok', 'timeout') FROM n;
		INSERT INTO call_kinds VALUES (300, '', 'rare', 'rare', 'key:rare', 'sse', 'ok');
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %[1]d)
		INSERT INTO calls SELECT i, %[2]d + i * %[3]d / %[1]d, iif(i = 1, 300, i %% 150 + 150 * (i %% 37 = 0)), 800 FROM n;
		INSERT INTO call_floors SELECT at, id FROM calls;
		INSERT INTO call_ceilings SELECT at, id FROM calls;
		INSERT INTO call_totals SELECT 3600000, at - at %% 3600000, '', server, tool, sum(outcome <> 'ok'), sum(micros), 0, 0, count(*)%[4]s
			FROM calls JOIN call_kinds k ON k.id = kind GROUP BY 2, server, tool;
		INSERT INTO audit_entries SELECT c.id, at, '', server, actor, door, 'web_' || tool, iif(c.id = 1, 'rare', 'id' || c.id), 'content'
			FROM calls c CROSS JOIN call_kinds k ON k.id = kind;
		COMMIT`, rows, time.Now().Add(-activityHistory).UnixMilli(), activityHistory.Milliseconds(), strings.Repeat(", 0", 14)))
	return err
}
