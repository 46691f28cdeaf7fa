package db

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
)

func TestEveryAuditFilterFindsWhatAScanWouldAndSeeksAnIndex(t *testing.T) {
	store, err := Open(t.Context(), Location{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	random := rand.New(rand.NewPCG(8, 8))
	pick := func(values ...string) string { return values[random.IntN(len(values))] }
	var entries []model.AuditEntry
	for i := range 600 {
		entries = append(entries, model.AuditEntry{
			ID: int64(i + 1), At: model.Time(1e6 + 1000*i + random.IntN(3000)), Namespace: pick("", "", "team"),
			Server: pick("", "a", "ab"),
			Actor:  pick("cli", "key:猫"), Door: model.Door(pick("cli", "http")), Operation: pick("add", "add_all"),
			Subject: pick("x", "y"), ChangedServer: pick("", "", "a", "x"), Name: pick("", "x", "z"),
		})
	}
	err = store.Write(t.Context(), func(tx *Tx) error {
		for i := range entries {
			if err := tx.AddAuditEntry(&entries[i]); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	slices.Reverse(entries)

	for set := range 1 << 7 {
		// Each bit of set turns one filter on.
		when := func(bit int, value string) string { return value[:len(value)*(set>>bit&1)] }
		filter := model.AuditFilter{Operation: when(0, "add"), Subject: when(1, "x"), LogFilter: model.LogFilter{
			Server: when(2, "a"), Actor: when(3, "key:猫"), Door: model.Door(when(4, "http")),
			Period: model.Period{
				Since: model.Time(1_100_000 * (set >> 5 & 1)), Until: model.Time(1_500_000 * (set >> 6)),
			},
		}}
		filter.WithNames = true
		differs := func(wanted, value string) bool { return wanted != "" && wanted != value }
		want := slices.DeleteFunc(slices.Clone(entries), func(e model.AuditEntry) bool {
			return e.Namespace != "" || differs(filter.Operation, e.Operation) ||
				differs(filter.Subject, e.Subject) && e.ChangedServer != "x" && e.Name != "x" ||
				differs(filter.Server, e.Server) && e.ChangedServer != "a" ||
				differs(filter.Actor, e.Actor) || differs(string(filter.Door), string(e.Door)) || e.At < filter.Since ||
				(filter.Until != 0 && e.At >= filter.Until)
		})
		var got []model.AuditEntry
		err := store.Read(t.Context(), func(tx *Tx) error {
			for cursor := (model.Cursor{Limit: 30}); ; {
				page, around, err := tx.AuditEntries("", filter, cursor)
				got = append(got, page...)
				cursor.Before = around.Older
				if err != nil {
					return err
				}
				if around.Older == 0 {
					return checkAuditPlan(tx, filter)
				}
			}
		})
		if err != nil || !slices.EqualFunc(got, want, func(a, b model.AuditEntry) bool { return a.ID == b.ID }) {
			t.Errorf("%+v: %d entries, want %d: %v", filter, len(got), len(want), err)
		}
	}
}

func logPlan(tx *Tx, query logQuery) ([]string, error) {
	return all(tx, func(detail *string) []any { return []any{new(int), new(int), new(int), detail} },
		"EXPLAIN QUERY PLAN "+query.idsSQL(query.matches[0], "DESC"), append(query.matches[0].args, 0, 1, 1)...)
}

func checkAuditPlan(tx *Tx, filter model.AuditFilter) error {
	query, err := tx.auditQuery("", filter)
	if err != nil {
		return err
	}
	match := query.matches[0]
	plan, err := logPlan(tx, query)
	index := "by_namespace"
	if strings.Contains(match.sql, "server = ? AND actor = ? AND door = ? AND operation = ?") {
		index = "by_kind"
	}
	if filter.Subject != "" {
		index = "by_subject"
	}
	if len(plan) != 1 || !strings.Contains(plan[0], index) || !strings.Contains(plan[0], "id>? AND id<?") {
		return fmt.Errorf("the plan is %q, want one seek of %s", plan, index)
	}
	return err
}

func TestEveryCallFilterSeeksTheIndex(t *testing.T) {
	store, err := Open(t.Context(), Location{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	log := callLogOn(t, store)
	for _, filter := range []model.CallFilter{
		{}, {Tool: "t"}, {Outcome: model.AnyFailure}, {Outcome: model.Timeout},
		{LogFilter: model.LogFilter{Server: "s", Actor: "a", Door: model.DoorSSE, Hidden: []string{"a", "b"}}},
		{LogFilter: model.LogFilter{Period: model.Period{Since: 1, Until: 2}}},
	} {
		var plan []string
		err := log.read(t.Context(), func(tx *Tx) (err error) {
			plan, err = logPlan(tx, callQuery("", filter))
			return err
		})
		if err != nil || !strings.Contains(plan[0], "calls_by_kind (kind=? AND rowid>? AND rowid<?)") {
			t.Errorf("%+v: %q, %v", filter, plan, err)
		}
	}
}
