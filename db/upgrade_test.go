package db

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/pgtest"
	"github.com/catflap/catflap/migrations"
)

// firstRelease is how many migrations of each set 0.1.0 had.
var firstRelease = map[tableSet]int{mainTables: 11, callLogTables: 1}

// writeAsFirstRelease makes a set of tables as 0.1.0 had them, and runs statements on them.
func writeAsFirstRelease(t *testing.T, at Location, tables tableSet, statements string) {
	t.Helper()
	driver, source := "sqlite", filepath.Join(at.Dir, tables.file)
	dialect, versions := goose.DialectSQLite3, goose.DefaultTablename
	if at.URL != "" {
		driver, source = "pgx", at.URL
		dialect, versions = goose.DialectPostgres, "goose_"+strings.TrimSuffix(tables.file, ".db")+"_version"
	}
	database, err := sql.Open(driver, source)
	noError(t, err)
	defer database.Close()
	names, err := fs.Glob(migrations.Files, tables.migrations+"/*.sql")
	noError(t, err)
	var steps []*goose.Migration
	for i, name := range names[:firstRelease[tables]] {
		content, err := fs.ReadFile(migrations.Files, name)
		noError(t, err)
		text := string(content)
		if at.URL != "" {
			text = migrations.ForPostgres(text)
		}
		run := func(ctx context.Context, tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, text)
			return err
		}
		steps = append(steps, goose.NewGoMigration(int64(i+1), &goose.GoFunc{RunTx: run}, nil))
	}
	provider, err := goose.NewProvider(dialect, database, nil,
		goose.WithGoMigrations(steps...), goose.WithTableName(versions))
	noError(t, err)
	_, err = provider.Up(t.Context())
	noError(t, err)
	_, err = database.ExecContext(t.Context(), statements)
	noError(t, err)
}

const firstReleaseTrail = `
INSERT INTO namespaces VALUES ('team', '', 1);
INSERT INTO servers VALUES ('1', '', 'shop', 'Shop', '', 0, 0, 1, 1, '', 1, 1),
	('2', '', 'shop2', 'Shop', '', 0, 0, 1, 1, '', 1, 1), ('3', 'team', 'theirs', 'Shop', '', 0, 0, 1, 1, '', 1, 1);
INSERT INTO audit_entries VALUES
	(1, 1, '', '', 'cli', 'cli', 'registry_apply', 'changes: 2', 'servers, toolSpecs'),
	(2, 2, '', '', 'cli', 'cli', 'registry_create_key', 'shop: key ci', 'name, server'),
	(3, 3, 'team', '', 'user:root', 'console', 'account_create_user', 'alice', 'name, password, role'),
	(4, 4, '', '', 'cli', 'cli', 'registry_create_server', 'shop2', 'uniqueKey'),
	(5, 5, '', '', 'cli', 'cli', 'registry_save_namespace', 'shop', 'name'),
	(6, 6, '', '', 'cli', 'cli', 'registry_save_service', 'DEFAULT_GROUP/shop', 'addresses, name'),
	(7, 7, '', 'shop2', 'key:ci', 'http', 'registry_set_switch', 'shop: web_list_sessions', 'enabled, server, tool'),
	(8, 8, '', '', 'cli', 'cli', 'registry_save_upstream', 'shop', 'name, url'),
	(9, 9, 'team', '', 'cli', 'cli', 'registry_create_key', 'theirs: key ci', 'name, server'),
	(10, 10, 'team', '', 'cli', 'cli', 'registry_create_key', 'shop: key ci', 'name, server'),
	(11, 11, '', '', 'backup token', 'api', 'backup', '127.0.0.1', ''),
	(12, 12, 'team', '', 'user:root', 'console', 'registry_set_backup_schedule', 'daily', 'keep'),
	(13, 13, '', '', 'cli', 'cli', 'secret-key reset', 'secret.key', '')`

// firstReleaseTotals holds one hour: a tool's calls in three buckets, one slower than the last bound, and no tool's.
const firstReleaseTotals = `INSERT INTO call_totals VALUES
	(3600000, %[1]d, '', 'shop', 'find', 3, 2400000,      0, 0, 0, 0, 90, 0, 0, 0, 9, 0, 0, 0, 1, 0, 0, 0, 0),
	(3600000, %[1]d, '', 'shop', 'slow', 1, 45000000,     0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1),
	(3600000, %[1]d, '', 'shop', 'each', 0, 70000000,     1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1),
	(3600000, %[1]d, '', '', 'account_sign_in', 1, 36360, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0)`

func TestTheLogsOfTheFirstReleaseAreCarriedOver(t *testing.T) {
	t.Run("SQLite", func(t *testing.T) { carryLogsOver(t, Location{Dir: t.TempDir()}) })
	t.Run("PostgreSQL", func(t *testing.T) {
		carryLogsOver(t, Location{Dir: t.TempDir(), URL: pgtest.Start(t).NewDatabase(t)})
	})
}

func carryLogsOver(t *testing.T, at Location) {
	hour := model.Now().AddDays(-1).Truncate(time.Hour)
	writeAsFirstRelease(t, at, mainTables, firstReleaseTrail)
	writeAsFirstRelease(t, at, callLogTables, fmt.Sprintf(firstReleaseTotals, int64(hour)))
	store, err := Open(t.Context(), at)
	noError(t, err)
	t.Cleanup(func() { _ = store.Close() })
	checkCarriedTrail(t, store)
	checkCarriedTotals(t, callLogOn(t, store), model.Period{Since: hour, Until: hour.Add(time.Hour)})
}

func checkCarriedTrail(t *testing.T, store *Store) {
	for _, test := range []struct {
		namespace string
		filter    model.AuditFilter
		want      []int64
	}{
		{"", model.AuditFilter{}, []int64{8, 7, 6, 4, 2, 1}},
		{"", model.AuditFilter{WithHost: true}, []int64{13, 12, 11, 8, 7, 6, 5, 4, 3, 2, 1}},
		{"team", model.AuditFilter{WithHost: true}, []int64{13, 12, 11, 10, 9, 5, 3}},
		{"", model.AuditFilter{LogFilter: model.LogFilter{Server: "shop"}}, []int64{7, 2}},
		{"", model.AuditFilter{LogFilter: model.LogFilter{Server: "shop2"}}, []int64{7, 4}},
		{"team", model.AuditFilter{Subject: "theirs"}, []int64{9}},
		{"team", model.AuditFilter{LogFilter: model.LogFilter{Server: "shop"}}, nil},
	} {
		var got []int64
		noError(t, store.Read(t.Context(), func(tx *Tx) error {
			entries, _, err := tx.AuditEntries(test.namespace, test.filter, model.Cursor{Limit: 20})
			for _, entry := range entries {
				got = append(got, entry.ID)
			}
			return err
		}))
		if !slices.Equal(got, test.want) {
			t.Errorf("%q with %+v has the entries %v, want %v", test.namespace, test.filter, got, test.want)
		}
	}
}

func checkCarriedTotals(t *testing.T, log *CallLog, period model.Period) {
	totals, err := log.Totals(t.Context(), model.Series{}, "", period, time.Hour)
	noError(t, err)
	type figures struct{ calls, errors, micros, p50, p95, slowest int64 }
	got := map[string]figures{}
	for series, sum := range totals.ByTool {
		got[series.Tool] = figures{
			sum.Calls, sum.Errors, sum.Micros, sum.Percentile(50), sum.Percentile(95), sum.Slowest,
		}
	}
	want := map[string]figures{
		"find": {100, 3, 2_400_000, 3_750, 75_000, 1_000_000},
		"slow": {1, 1, 45_000_000, 30_000_000, 30_000_000, 45_000_000},
		"each": {17, 0, 70_000_000, 75_000, 30_000_000, 30_000_000},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the totals are %v, want %v", got, want)
	}
}
