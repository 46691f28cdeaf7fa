package apptest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/catflap/catflap/db"
)

// smallTables hold what an administrator sets up by hand, or are kept short. Any other table grows.
var smallTables = strings.Fields(`settings namespaces catalog_clock vault key_wraps users sign_ins setup_links nodes
	servers upstreams nacos_registries fixed_services ai_models row_counts call_kinds search_pending search_segments
	search_settings search_builds
	connections search_unlabelled
	search_outdated search_indexes imports invitations user_links server_access`)

// meantScans are parts of the statements that may read the whole of a growing table.
var meantScans = []string{
	// Its foreign keys are checked, and it is empty.
	`DELETE FROM namespaces WHERE name = ?`,
	// The last text has left a search index, which goes whole.
	`DELETE FROM search_deleted WHERE index_name = ?`, `DELETE FROM search_labels WHERE index_name = ?`,
	`DELETE FROM search_expiries WHERE index_name = ?`,
	// A bitmap, with one bit for each passage.
	`SELECT page, bits FROM search_deleted WHERE index_name = ?`,
	// The index leaves only the deleted specs.
	`FROM tool_specs WHERE namespace = ? AND deleted = 1`, `SET deleted = 0 WHERE namespace = ? AND deleted = 1`,
	// One row for each namespace that has had a trail, and the usage that deleting one would erase.
	`WITH RECURSIVE audited (name)`, `count(DISTINCT day) FROM token_usage WHERE namespace = ?`,
	// The sweep walks a bounded number of stored results.
	`DELETE FROM call_results WHERE stored_at <= ?`, `FROM call_results GROUP BY owner`,
	// It stops at the first row.
	`FROM call_ceilings ORDER BY at DESC LIMIT 1`,
	// At start-up and on restore, every credential is checked against the secret key.
	`WITH sealed (namespace, owner, value)`,
	// Once, to seal what 0.1.0 stored.
	`FROM audit_entries WHERE subject LIKE '%://%'`,
	// A sync compares every document with its folders.
	`extra FROM documents WHERE namespace = ? ORDER BY seq`,
	// An import reads the names of a kind once, to find namesakes.
	`SELECT id, name FROM characters WHERE namespace = ? ORDER`,
	`SELECT id, name FROM world_books WHERE namespace = ? ORDER`,
	`SELECT id, source FROM documents WHERE namespace = ? AND source <> ''`,
	// A restore lists every key that works.
	`WHERE k.revoked_at = 0 AND (k.expires_at = 0 OR k.expires_at > ?) AND coalesce(u.disabled, 0) = 0 UNION ALL`,
	// A book that is bound to no character is in play for all, so each book's bindings are probed.
	`OR NOT EXISTS (SELECT 1 FROM book_characters WHERE book_seq = seq)`,
}

var (
	tableStep = regexp.MustCompile(`^(SCAN|SEARCH) ([a-z_]+)( USING .*)?$`)
	// Most installations have one namespace, so an index that narrows by nothing else leaves the whole table.
	wholeNamespace = regexp.MustCompile(`\((namespace|index_name)=\?( AND deleted=\?)?\)`)
	equality       = regexp.MustCompile(`(\w+) = \?`)
	// broadColumns have so few values that a page of matches is soon found without an index.
	broadColumns = []string{"namespace", "archived", "type"}
)

// scansIn returns the steps of a statement's SQLite plan that read the whole of a growing table. A page
// in the order of an index may walk a namespace, and so may a total.
func scansIn(query string, steps []string) (scans []string) {
	query = strings.Join(strings.Fields(query), " ")
	if slices.ContainsFunc(meantScans, func(part string) bool { return strings.Contains(query, part) }) {
		return nil
	}
	sorts := slices.ContainsFunc(steps, func(step string) bool { return strings.Contains(step, "TEMP B-TREE") })
	mayWalk := strings.HasPrefix(query, "SELECT count(*)") || strings.Contains(query, " LIMIT ") && !sorts
	for _, compared := range equality.FindAllStringSubmatch(query, -1) {
		mayWalk = mayWalk && slices.Contains(broadColumns, compared[1])
	}
	for _, step := range steps {
		parts := tableStep.FindStringSubmatch(step)
		if parts == nil || slices.Contains(smallTables, tableCalled(parts[2], query)) {
			continue
		}
		if parts[1] == "SCAN" || strings.Contains(step, "AUTOMATIC") || wholeNamespace.MatchString(step) && !mayWalk {
			scans = append(scans, step)
		}
	}
	return scans
}

// tableCalled resolves an alias.
func tableCalled(name, query string) string {
	found := regexp.MustCompile(`(?:FROM|JOIN) (\w+) (?:AS )?` + name + `\b`).FindStringSubmatch(query)
	if found != nil {
		return found[1]
	}
	return name
}

// planned holds the statements that have been checked, and unreported the faults found in them.
var planned, unreported sync.Map

func init() {
	db.PlanWatcher = func(query string, steps []string) {
		// On PostgreSQL, SQLite only holds backups, whose tables are copied whole.
		if postgres != nil {
			return
		}
		if _, seen := planned.LoadOrStore(fmt.Sprint(query, steps), true); seen {
			return
		}
		scans := scansIn(query, steps)
		if scans != nil {
			unreported.Store(query, scans)
		}
	}
}

// reportScans fails a test for the scans that were planned while it ran.
func reportScans(t testing.TB) {
	unreported.Range(func(query, _ any) bool {
		if scans, first := unreported.LoadAndDelete(query); first {
			t.Errorf("a statement reads the whole of a growing table; give it an index, or list it in "+
				"apptest/plans.go:\n%s\n%q", query, scans)
		}
		return true
	})
}
