package main

import "fmt"

// The state suite reads from 1,000,000 messages and 100,000 memories, beside a tenth of them.
func init() {
	suites["state"] = func(l *lab) error {
		err := l.compareSizes(1_000_000, l.stateData,
			reading("web_list_sessions", `{"limit":20}`, "sessions"),
			reading("web_get_session", `{"session_id":"s1"}`, "session.messages"),
			reading("web_get_messages", `{"session_id":"s1","limit":20,"before":"m5000"}`, "messages"),
			reading("web_list_memories", `{"limit":20,"newest_first":true}`, "memories"),
			reading("web_list_memories", `{"limit":20,"target_id":"s1"}`, "memories"),
			reading("web_build_context", `{"session_id":"s1","message":"Who rules the harbour?"}`, "pieces"))
		if err != nil {
			return err
		}
		lore := reading("web_build_context", `{"message":"Who rules the harbour?"}`, "pieces")
		lore.name = "`web_build_context` on a world book of 5,000 entries"
		lore.goal = linear
		return l.compareSizes(5000, l.loreData, lore)
	}
}

// reading calls a tool whose result must hold a list of 20.
func reading(tool, arguments, list string) growing {
	return growing{"`" + tool + " " + arguments + "`", flat, func(c console, _ int) exchange {
		p := newHTTPClient(c.address, keyedPath)
		return func() error {
			result, err := p.callBuiltin(tool, arguments)
			count := result.Get(list + ".#").Int()
			if err == nil && count != 20 {
				return fmt.Errorf("%s has %d items", list, count)
			}
			return err
		}
	}}
}

// stateData has a memory for each ten messages, and a world book.
func (l *lab) stateData(messages int) (string, error) {
	return l.shared(fmt.Sprint("state ", messages), func() (string, error) {
		data, err := l.loreData(200)
		if err != nil {
			return "", err
		}
		text := newChatter(1)(20)
		return data, fillTables(data, chats(messages, text)+";"+upTo(messages/10)+fmt.Sprintf(`
			INSERT INTO memories (namespace, id, revision, created_at, updated_at, target_id, character_name, type, priority, expire_days,
				expires_at, title, content) SELECT '', 'm' || i, 1, i, i, 's' || (i %% %d), '', 'long', 'normal', 7, 0, 'Note', '%s' FROM n;
			INSERT INTO row_counts VALUES ('', 'memories', %d)`, messages/1000, text, messages/10))
	})
}

// loreData has a world book, 20 of whose entries are about the harbour.
func (l *lab) loreData(entries int) (string, error) {
	defer l.stopAfter(len(l.running))
	s, data, err := l.serveBuiltins()
	if err != nil {
		return "", err
	}
	p := newHTTPClient(s.address, keyedPath)
	chatter := newChatter(0)
	book, err := p.callBuiltin("web_create_world_book", `{"confirm":true,"name":"World"}`)
	for i := 0; i < entries && err == nil; i++ {
		keyword := fmt.Sprint("place", i)
		if i%(entries/20) == 0 {
			keyword = "harbour"
		}
		_, err = p.callBuiltin("web_add_world_book_entry",
			fmt.Sprintf(`{"confirm":true,"book_id":%q,"keywords":%q,"content":%q}`, book.Get("book_id").Str, keyword,
				chatter(50)))
	}
	return data, err
}
