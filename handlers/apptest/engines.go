package apptest

import (
	"fmt"
	"os"
	"sync"
	"testing"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/pgtest"
)

var (
	// postgres is set while a package's tests run on it.
	postgres *pgtest.Server
	// databases maps a data folder to its database, so that Apps which share one share the other.
	databases sync.Map
)

// OnBothEngines is the TestMain of a package whose tests run on SQLite and then again on PostgreSQL.
func OnBothEngines(m *testing.M) int {
	code := m.Run()
	if code != 0 {
		return code
	}
	var err error
	postgres, err = pgtest.New()
	if pgtest.Optional(err) {
		fmt.Println("SKIP the same tests on PostgreSQL:", err)
		return 0
	}
	if err != nil {
		fmt.Println("FAIL:", err)
		return 1
	}
	defer postgres.Close()
	fmt.Fprintln(os.Stderr, "the same tests on PostgreSQL:")
	return m.Run()
}

// Location is a new, empty database on the engine under test.
func Location(t testing.TB) db.Location {
	dir := t.TempDir()
	return db.Location{Dir: dir, URL: databaseURL(t, dir)}
}

func databaseURL(t testing.TB, dir string) string {
	if postgres == nil {
		return ""
	}
	url, ok := databases.Load(dir)
	if !ok {
		url, _ = databases.LoadOrStore(dir, postgres.NewDatabase(t))
	}
	return url.(string)
}
