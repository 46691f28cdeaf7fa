package main

import (
	"fmt"
	"time"
)

const activityHistory = 28 * 24 * time.Hour

// The console's activity pages on a million calls and audit entries, beside a tenth as many.
// The rare values belong to the oldest row alone, which is the worst case for a scan.
func init() {
	suites["activity"] = func(l *lab) error {
		day := func(ago int) string { return time.Now().UTC().AddDate(0, 0, -ago).Format(time.DateOnly) }
		oneDay := "since=" + day(20) + "&until=" + day(19)
		var pages []growing
		for _, page := range [][2]string{
			{"/calls", "Older"}, {"/calls?before=20000", "Newer"}, {"/calls?outcome=failed", "Older"},
			{"/calls?" + oneDay, "Older"},
			{"/calls?tool=rare", `id="call-1"`}, {"/audit", "Older"}, {"/audit?" + oneDay, "Older"},
			{"/audit?subject=rare", "key:rare"},
			{"/audit?actor=key:rare", "web_rare"}, {"/audit?server=rare", "key:rare"},
			{"/audit?operation=web_rare", "key:rare"}, {"/audit?server=bench&actor=key:1&door=http", "Older"},
			{"/overview", "tool_1"}, {"/overview?period=30d", "tool_1"},
		} {
			pages = append(pages, showing(page[0], page[1], flat))
		}
		return l.compareSizes(1_000_000, l.logData, pages...)
	}
}

// logData has four weeks of history: 50 tools, 3 keys and 61 durations, with one call in 37 failing.
func (l *lab) logData(rows int) (string, error) {
	data, err := l.builtinData()
	if err != nil {
		return "", err
	}
	return data, fillTables(data, fmt.Sprintf(`
		DELETE FROM calls; DELETE FROM call_details; DELETE FROM call_floors; DELETE FROM call_ceilings; DELETE FROM tool_totals;
		DELETE FROM audit_entries;
		WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 299)
		INSERT INTO call_kinds (id, namespace, server, tool, actor, door, outcome)
			SELECT i, '', 'bench', 'tool_' || (i %% 50), 'key:' || (i %% 3), 'http', iif(i < 150, 'ok', 'timeout') FROM n;
		INSERT INTO call_kinds VALUES (300, '', 'rare', 'rare', 'key:rare', 'sse', 'ok', '');
		`+upTo(rows)+
		`INSERT INTO calls SELECT i, %[2]d + i * %[3]d / %[1]d, iif(i = 1, 300, i %% 150 + 150 * (i %% 37 = 0)),
			800 * (1 + i %% 61) FROM n;
		INSERT INTO call_floors SELECT at, id FROM calls;
		INSERT INTO call_ceilings SELECT at, id FROM calls;
		INSERT INTO tool_totals SELECT span, start, '', server, tool, sum(calls), sum(errors), sum(calls * micros),
			max(micros), 900 * sum(calls), 300 * sum(calls), group_concat(micros || ':' || calls, ' ')
			FROM (SELECT span, at - at %% span AS start, server, tool, micros, count(*) AS calls,
				sum(outcome <> 'ok') AS errors FROM calls JOIN call_kinds k ON k.id = kind,
				(SELECT 3600000 AS span UNION SELECT 86400000) GROUP BY 1, 2, server, tool, micros)
			GROUP BY span, start, server, tool;
		INSERT INTO audit_entries (id, at, namespace, server, actor, door, operation, subject, fields)
			SELECT c.id, at, '', server, actor, door, 'web_' || tool, iif(c.id = 1, 'rare', 'id' || c.id), 'content'
			FROM calls c CROSS JOIN call_kinds k ON k.id = kind`, rows, time.Now().Add(-activityHistory).UnixMilli(),
		activityHistory.Milliseconds()))
}
