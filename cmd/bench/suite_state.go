package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

// The state suite reads from 1,000,000 messages and 100,000 memories, beside Catflap with a tenth of them.
func init() {
	suites["state"] = func(l *lab) error {
		var sizes []contender
		for _, size := range []struct {
			name     string
			memories int
		}{{"Catflap, full", 100_000}, {"Catflap, a tenth", 10_000}} {
			s, data, err := l.serveState()
			if err == nil {
				err = fillState(s, filepath.Join(data, "catflap.db"), size.memories)
			}
			if err != nil {
				return err
			}
			sizes = append(sizes, contender{name: size.name, server: s})
		}
		defer l.stopAfter(len(l.running) - len(sizes))

		var scenarios []scenario
		for _, read := range []struct{ tool, arguments, list string }{
			{"web_list_sessions", `{"limit":20}`, "sessions"},
			{"web_get_session", `{"session_id":"s1"}`, "session.messages"},
			{"web_get_messages", `{"session_id":"s1","limit":20,"before":"m5000"}`, "messages"},
			{"web_list_memories", `{"limit":20,"newest_first":true}`, "memories"},
			{"web_list_memories", `{"limit":20,"target_id":"s1"}`, "memories"},
			{"web_build_context", `{"session_id":"s1","message":"Who rules the harbour?"}`, "pieces"},
		} {
			scenarios = append(scenarios, scenario{name: "`" + read.tool + " " + read.arguments + "`", goal: 0.67, start: func() ([]contender, error) {
				for i, size := range sizes {
					sizes[i].connect = readers(size.address, read.tool, read.arguments, read.list)
				}
				return sizes, nil
			}})
		}
		return l.compare(scenarios...)
	}
}

// readers call a tool whose result must hold a list of 20.
func readers(address, tool, arguments, list string) func() (exchange, error) {
	return func() (exchange, error) {
		p := newPoster(address, statePath)
		return func() error {
			result, err := p.callState(tool, arguments)
			if count := result.Get(list + ".#").Int(); err == nil && count != 20 {
				return fmt.Errorf("%s has %d items", list, count)
			}
			return err
		}, nil
	}
}

// fillState writes the bulk straight into the tables, and so not into the search index: the search
// suite measures that. Half of the messages are in the session s1. Of 200 entries of lore, 20 are about the harbour.
func fillState(s server, path string, memories int) error {
	p := newPoster(s.address, statePath)
	book, err := p.callState("web_create_world_book", `{"confirm":true,"name":"World"}`)
	chatter := newChatter(0)
	for i := 0; i < 200 && err == nil; i++ {
		keyword := fmt.Sprint("place", i)
		if i%10 == 0 {
			keyword = "harbour"
		}
		_, err = p.callState("web_add_world_book_entry",
			fmt.Sprintf(`{"confirm":true,"book_id":%q,"keywords":%q,"content":%q}`, book.Get("book_id").Str, keyword, chatter(50)))
	}
	if err != nil {
		return err
	}
	store, err := openDurable(path)
	if err != nil {
		return err
	}
	defer func() { _ = store.Close() }()
	sessions := memories / 10
	upTo := func(count int) string {
		return fmt.Sprintf(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d) `, count)
	}
	_, err = store.Exec(strings.NewReplacer("SESSIONS", fmt.Sprint(sessions), "TEXT", "'"+chatter(20)+"'").Replace(`BEGIN;` +
		upTo(sessions) + `INSERT INTO sessions (seq, namespace, id, revision, created_at, updated_at, name, type, mode, sender_name,
			user_name, archived, tags, system_prompt, scenario) SELECT i, '', 's' || i, 1, i, i, 'Chat', 'web', 'character', '', '', 0, '[]', '', '' FROM n;` +
		upTo(memories*10) + `INSERT INTO messages (session_seq, id, created_at, role, sender, source, content)
			SELECT 1 + i % 2 * (i / 2 % SESSIONS), 'm' || i, i, 'user', '', '', TEXT FROM n;` +
		upTo(memories) + `INSERT INTO memories (namespace, id, revision, created_at, updated_at, target_id, character_name, type,
			priority, expire_days, expires_at, title, content) SELECT '', 'm' || i, 1, i, i, 's' || (i % (SESSIONS / 10)), '', 'long', 'normal', 7, 0, 'Note', TEXT FROM n;
		UPDATE sessions SET message_count = (SELECT count(*) FROM messages WHERE session_seq = sessions.seq);
		INSERT INTO row_counts VALUES ('', 'sessions', SESSIONS), ('', 'memories', SESSIONS * 10);
		COMMIT; PRAGMA wal_checkpoint(TRUNCATE)`))
	return err
}
