package main

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"net/http"
	"path/filepath"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	mcpgo "github.com/mark3labs/mcp-go/server"
	_ "modernc.org/sqlite"
)

// The peer does the least that these tools can: one row a call, with no search index, audit trail or call log.
const storeSchema = `
CREATE TABLE sessions (id TEXT PRIMARY KEY) STRICT;
CREATE TABLE messages (id TEXT PRIMARY KEY, session_id TEXT NOT NULL REFERENCES sessions, content TEXT NOT NULL, created_at INTEGER NOT NULL) STRICT;
CREATE INDEX messages_by_session ON messages (session_id);
CREATE TABLE memories (id TEXT PRIMARY KEY, target_id TEXT NOT NULL, title TEXT NOT NULL, content TEXT NOT NULL, created_at INTEGER NOT NULL) STRICT;`

// openDurable opens a database with Catflap's driver and pragmas. One connection spares it waits for SQLite's lock.
func openDurable(path string) (*sql.DB, error) {
	store, err := sql.Open("sqlite", "file:"+filepath.ToSlash(path)+
		"?_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=journal_mode(WAL)"+
		"&_pragma=synchronous(FULL)&_pragma=foreign_keys(1)&_pragma=journal_size_limit(67108864)&_pragma=temp_store(MEMORY)")
	if err == nil {
		store.SetMaxOpenConns(1)
	}
	return store, err
}

// The role's arguments are the database's path, and then the ids of its sessions.
func init() {
	roles["mcp-go-store"] = func(address string, args []string) error {
		store, err := openDurable(args[0])
		if err != nil {
			return err
		}
		_, err = store.Exec(storeSchema)
		for i := 1; i < len(args) && err == nil; i++ {
			_, err = store.Exec(`INSERT INTO sessions VALUES (?)`, args[i])
		}
		if err != nil {
			return err
		}
		server := mcpgo.NewMCPServer("store", "1", mcpgo.WithInputSchemaValidation())
		for _, tool := range []struct {
			name, idField, insert string
			fields                []string
		}{
			{
				"web_send_message", "message_id", `INSERT INTO messages VALUES (?, ?, ?, ?)`,
				[]string{"session_id", "content"},
			},
			{
				"web_add_memory", "memory_id", `INSERT INTO memories VALUES (?, ?, ?, ?, ?)`,
				[]string{"target_id", "title", "content"},
			},
		} {
			options := []mcp.ToolOption{mcp.WithBoolean("confirm")}
			for _, field := range tool.fields {
				options = append(options, mcp.WithString(field, mcp.Required()))
			}
			insert, err := store.Prepare(tool.insert)
			if err != nil {
				return err
			}
			server.AddTool(mcp.NewTool(tool.name, options...), insertRow(insert, tool.idField, tool.fields))
		}
		handler := mcpgo.NewStreamableHTTPServer(server, mcpgo.WithStateLess(true))
		return (&http.Server{Addr: address, Handler: handler, ReadHeaderTimeout: patience}).ListenAndServe()
	}
}

// insertRow runs one statement, which is a transaction of its own.
func insertRow(insert *sql.Stmt, idField string, fields []string) mcpgo.ToolHandlerFunc {
	return func(_ context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		now := time.Now()
		id := fmt.Sprintf("%x%s", now.UnixNano(), rand.Text()[:16]) // Ascending, as Catflap's are.
		values := []any{id}
		for _, field := range fields {
			values = append(values, request.GetString(field, ""))
		}
		_, err := insert.Exec(append(values, now.UnixMilli())...)
		return mcp.NewToolResultText(fmt.Sprintf(`{"ok":true,%q:%q}`, idField, id)), err
	}
}
