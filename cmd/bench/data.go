package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"strings"
)

var databaseMB = flag.Int("database-mb", backupGoalMB, "size of the large database of the backup and jobs suites")

const (
	adminPassword = "bench-password"
	// keyedPath is the MCP URL of the server that every suite's data has.
	keyedPath = "/rnacos/mcp/" + serverKey + "/" + fullKey
	// builtinServer offers the built-in tools at keyedPath.
	builtinServer = `{"uniqueKey":"` + serverKey + `","tools":[{"builtin":"web_*"},{"builtin":"registry_*"}],
		"keys":[{"name":"full","secret":"` + fullKey + `","scopes":["admin"]}]}`
)

// lastingData is configure for data that is served for long. It has an administrator, and no scheduled
// backup, which would be charged to whatever was being measured a minute after the start.
func (l *lab) lastingData(configuration []byte) (string, error) {
	data, err := l.configure(configuration)
	if err != nil {
		return "", err
	}
	addUser := l.command(l.binary, "user", "add", "--data", data, "--role", "administrator", "--group", "staff",
		"admin")
	addUser.Stdin = strings.NewReader(adminPassword + "\n")
	return data, cmp.Or(finish(addUser), finish(l.command(l.binary, "call", "--data", data,
		"registry_set_backup_schedule", `{"enabled":false}`)))
}

// builtinData is lasting data with builtinServer alone.
func (l *lab) builtinData() (string, error) {
	return l.lastingData([]byte(`{"servers":[` + builtinServer + `]}`))
}

// shared fills data once for all the suites that ask for it by the same name.
func (l *lab) shared(name string, fill func() (string, error)) (data string, err error) {
	if l.filled[name] == "" {
		data, err = fill()
		if err != nil {
			return "", err
		}
		l.filled[name] = data
	}
	return l.filled[name], nil
}

func databaseFile(data string) string { return filepath.Join(data, "catflap.db") }

// fillTables runs statements on a database that nothing is serving, many times faster than its operations
// could. What they write is not in the search index; the search suite measures that.
func fillTables(data, statements string) error {
	store, err := openDurable(databaseFile(data))
	if err != nil {
		return err
	}
	_, err = store.Exec(`ATTACH ? AS calls`, filepath.Join(data, "calls.db"))
	if err == nil {
		_, err = store.Exec(`PRAGMA main.journal_mode = OFF; PRAGMA calls.journal_mode = OFF; PRAGMA foreign_keys = OFF;
			PRAGMA main.cache_size = -200000; PRAGMA calls.cache_size = -200000;
			BEGIN; ` + statements + `; COMMIT; PRAGMA main.journal_mode = WAL; PRAGMA calls.journal_mode = WAL`)
	}
	return errors.Join(err, store.Close())
}

// upTo begins a statement with the table n, whose column i counts from 1.
func upTo(count int) string {
	return fmt.Sprintf(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d) `, count)
}

// chats are statements that make a session for each hundred messages. Half of the messages are in the session s1.
func chats(messages int, text string) string {
	sessions := messages / 100
	return upTo(sessions) +
		`INSERT INTO sessions (seq, namespace, id, revision, created_at, updated_at, name, type, mode, sender_name,
		user_name, archived, tags, system_prompt, scenario) SELECT i, '', 's' || i, 1, i, i, 'Chat', 'web', 'character', '', '', 0, '[]', '', '' FROM n;` +
		upTo(messages) + fmt.Sprintf(`INSERT INTO messages (session_seq, id, created_at, role, sender, source, content)
		SELECT 1 + i %% 2 * (i / 2 %% %d), 'm' || i, i, 'user', '', '', '%s' FROM n;
		UPDATE sessions SET message_count = (SELECT count(*) FROM messages WHERE session_seq = sessions.seq);
		INSERT INTO row_counts VALUES ('', 'sessions', %[1]d)`, sessions, text)
}

// bulkData has a thousand messages and ten tool specs for each MB. The specs are on servers of 100
// tools, which are named s0, s1 and so on and open to fullKey.
func (l *lab) bulkData(megabytes int) (string, error) {
	return l.shared(fmt.Sprint("bulk ", megabytes), func() (string, error) {
		specs, routes := toolsTo("http://"+l.api+"/small", max(100, 10*megabytes))
		servers := joinEach(len(routes)/100, ",", func(i int) string {
			return fmt.Sprintf(`{"uniqueKey":"s%d","tools":[%s],"keys":[{"name":"full","secret":%q}]}`, i,
				strings.Join(routes[100*i:][:100], ","), fullKey)
		})
		data, err := l.lastingData(fmt.Appendf(nil, `{"toolSpecs":[%s],"servers":[%s,%s]}`, strings.Join(specs, ","),
			builtinServer, servers))
		if err != nil {
			return "", err
		}
		// Four such messages fill a page of 4,096 bytes.
		return data, fillTables(data, chats(1000*megabytes, strings.Repeat("Who rules the harbour? 谁管港口？", 24)))
	})
}
