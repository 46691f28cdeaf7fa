package pgtest

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
)

// StartStandby runs a streaming copy of the cluster until the test ends.
func (s *Server) StartStandby(t testing.TB) *Server {
	t.Helper()
	standby, err := create("pg_basebackup", "--no-sync", "--checkpoint=fast", "--write-recovery-conf",
		"--host=127.0.0.1", "--port="+strconv.Itoa(s.port), "--username=catflap")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(standby.Close)
	return standby
}

// Promote makes a standby a primary.
func (s *Server) Promote() error { return s.exec("SELECT pg_promote()") }

// MakeReadOnly has a primary refuse writes, and keeps its connections open.
func (s *Server) MakeReadOnly() error {
	if err := s.exec("ALTER SYSTEM SET default_transaction_read_only = on"); err != nil {
		return err
	}
	return s.exec("SELECT pg_reload_conf()")
}

// AddTo names the server as the last host in the URL of a database.
func (s *Server) AddTo(url string) string {
	path := strings.LastIndex(url, "/")
	return fmt.Sprintf("%s,127.0.0.1:%d%s", url[:path], s.port, url[path:])
}
