package main

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/handlers/apptest"
)

// long selects the full-size form of the TestReliability tests; see docs/reliability.md.
var long = os.Getenv("CATFLAP_LONG") != ""

func sized[T any](quick, full T) T {
	if long {
		return full
	}
	return quick
}

const (
	statePath = "/rnacos/mcp/state/state-key"
	mib       = 1 << 20
)

var pooled = &http.Transport{MaxIdleConnsPerHost: 16}

// send is for a request that may outlive the server. Any whole reply is a success.
func (p *process) send(ctx context.Context, method, path string, body io.Reader) (string, error) {
	request, err := http.NewRequestWithContext(ctx, method, p.URL+path, body)
	if err != nil {
		return "", err
	}
	request.Header.Set("Accept", "application/json")
	response, err := pooled.RoundTrip(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return string(text), err
}

// tryState calls a tool of stateServer. The error is the connection's; a refusal is in the result.
func (p *process) tryState(ctx context.Context, tool, arguments string) (gjson.Result, error) {
	reply, err := p.send(ctx, http.MethodPost, statePath, strings.NewReader(callOf(tool, arguments)))
	return gjson.Parse(gjson.Get(reply, "result.content.0.text").Str), err
}

// state calls a tool of stateServer that must succeed.
func (p *process) state(t *testing.T, tool, arguments string) gjson.Result {
	t.Helper()
	result, err := p.tryState(t.Context(), tool, arguments)
	if err != nil || !result.Get("ok").Bool() {
		t.Fatalf("%s: %v %s\n%s", tool, err, result.Raw, p.log())
	}
	return result
}

// memoryOf is a line of /proc's status, such as VmRSS, in bytes. It is 0 once the process has ended.
func memoryOf(pid int, name string) (size int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, line, _ := bytes.Cut(status, []byte(name+":"))
	_, _ = fmt.Sscan(string(line), &size)
	return size << 10
}

func (p *process) memory(name string) int { return memoryOf(p.Process.Pid, name) }

func megabytes(size int) string { return fmt.Sprintf("%.1f MB", float64(size)/1e6) }

func (i *installation) database() string { return filepath.Join(i.dir, db.FileName) }

// withSQLite opens a database past Catflap's own code.
func withSQLite(t *testing.T, path string, use func(*sql.DB)) {
	t.Helper()
	raw, err := sql.Open("sqlite", "file:"+path+"?_pragma=busy_timeout(60000)")
	apptest.Check(t, err)
	defer raw.Close()
	use(raw)
}

// selectAll returns the one column of a statement's rows.
func selectAll(t *testing.T, raw *sql.DB, query string, args ...any) (values []string) {
	t.Helper()
	rows, err := raw.QueryContext(t.Context(), query, args...)
	apptest.Check(t, err)
	defer rows.Close()
	for rows.Next() {
		var value string
		apptest.Check(t, rows.Scan(&value))
		values = append(values, value)
	}
	apptest.Check(t, rows.Err())
	return values
}

// invariants are queries that find nothing in a sound database.
var invariants = map[string]string{
	"integrity check":    `SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok'`,
	"broken foreign key": `SELECT "table" FROM pragma_foreign_key_check`,
	"wrong message count": `SELECT id FROM sessions s
		WHERE message_count <> (SELECT count(*) FROM messages WHERE session_seq = s.seq AND role <> 'system')`,
	"wrong index total": `SELECT name FROM search_indexes
		WHERE (passages, tokens) <> (SELECT count(*), coalesce(sum(tokens), 0) FROM search_passages WHERE index_name = name)`,
	"index and tables differ": `WITH
		indexed AS (SELECT index_name, id FROM search_passages UNION SELECT index_name, id FROM search_pending),
		stored AS (SELECT 'memories/' || namespace, id FROM memories UNION SELECT 'documents/' || namespace, id FROM documents
			UNION SELECT 'messages/' || namespace, CAST(m.seq AS TEXT) FROM messages m JOIN sessions s ON s.seq = session_seq WHERE role <> 'system')
		SELECT index_name || ' ' || id FROM (SELECT * FROM indexed UNION ALL SELECT * FROM stored) GROUP BY index_name, id HAVING count(*) <> 2`,
}

func checkSound(t *testing.T, path string) {
	t.Helper()
	withSQLite(t, path, func(raw *sql.DB) {
		for fault, query := range invariants {
			found := selectAll(t, raw, query)
			if len(found) > 0 {
				t.Fatalf("%s: %s: %.300v", path, fault, fmt.Sprint(found))
			}
		}
	})
}

// addAuditRows makes a database about 1 KB larger for each row.
func addAuditRows(t *testing.T, raw *sql.DB, rows int) {
	selectAll(t, raw, `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
		INSERT INTO audit_entries (at, namespace, server, actor, door, operation, subject, fields)
		SELECT i, '', '', 'cli', 'cli', 'filler', printf('%09d', i), printf('%.900c', 'x') FROM n`, rows)
}
