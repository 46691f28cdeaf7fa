package db

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/catflap/catflap/db/model"
)

func callLogOn(t testing.TB, store *Store) *CallLog {
	t.Helper()
	log, err := store.OpenCallLog(context.Background(), slog.New(slog.DiscardHandler))
	noError(t, err)
	t.Cleanup(func() { _ = log.Close() })
	return log
}

func otherWriter(t *testing.T, log *CallLog) *soleUser {
	other := &soleUser{conn{pool: log.pool}}
	t.Cleanup(other.conn.close)
	return other
}

func settle(t testing.TB, log *CallLog) {
	t.Helper()
	done := make(chan struct{})
	log.flushes <- done
	<-done
}

// everyCall follows the cursors to the oldest page and back, and checks that both ways agree.
func everyCall(t *testing.T, log *CallLog, filter model.CallFilter, limit int) (calls []model.Call) {
	t.Helper()
	page, around, err := log.Calls(t.Context(), "", filter, model.Cursor{Limit: limit})
	for calls = page; err == nil && around.Older != 0; calls = append(calls, page...) {
		page, around, err = log.Calls(t.Context(), "", filter, model.Cursor{Before: around.Older, Limit: limit})
	}
	back := page
	for ; err == nil && around.Newer != 0; back = slices.Concat(page, back) {
		page, around, err = log.Calls(t.Context(), "", filter, model.Cursor{After: around.Newer, Limit: limit})
	}
	noError(t, err)
	if !slices.Equal(calls, back) {
		t.Fatalf("%d calls going back in time, %d coming forward", len(calls), len(back))
	}
	return calls
}

func TestCallFiltersAgreeWithAScan(t *testing.T) {
	log := callLogOn(t, storeIn(t, t.TempDir()))
	random, start := rand.New(rand.NewPCG(1, 2)), model.Now().Add(-time.Hour)
	pick := func(of ...string) string { return of[random.IntN(len(of))] }
	var logged []model.Call
	for i := range 1500 {
		// Slow calls arrive long after they began.
		call := model.Call{
			ID: int64(i + 1), At: start + model.Time(i*100-random.IntN(2)*random.IntN(20_000)), Micros: int64(i),
			Namespace: pick("", "", "team"), Server: pick("a", "b"), Tool: pick("x", "y", "查询%"), Actor: pick("key:1", "key:2"),
			Door: model.Door(pick("http", "sse")), Outcome: model.Code(pick("ok", "ok", "timeout", "not_found")), Message: pick("", "why"),
		}
		log.Record(call)
		logged = append(logged, call)
		if random.IntN(60) == 0 {
			settle(t, log)
		}
	}
	slices.Reverse(logged)
	settle(t, log)

	for range 60 {
		var f model.CallFilter
		f.Server, f.Tool, f.Actor = pick("", "a"), pick("", "", "x", "查询%", "none"), pick("", "key:2")
		f.Door, f.Outcome = model.Door(pick("", "sse")), model.Code(pick("", "ok", "failed", "timeout"))
		f.Since = model.Time(random.IntN(2)) * (start + model.Time(random.IntN(160_000)))
		f.Until = model.Time(random.IntN(2)) * (start + model.Time(random.IntN(160_000)))
		differs := func(wanted, actual string) bool { return wanted != "" && wanted != actual }
		want := slices.DeleteFunc(slices.Clone(logged), func(c model.Call) bool {
			return c.Namespace != "" || differs(f.Server, c.Server) || differs(f.Tool, c.Tool) || differs(f.Actor, c.Actor) ||
				differs(string(f.Door), string(c.Door)) || c.At < f.Since || (f.Until != 0 && c.At >= f.Until) ||
				(differs(string(f.Outcome), string(c.Outcome)) && (f.Outcome != model.AnyFailure || c.Outcome == model.OutcomeOK))
		})
		if got := everyCall(t, log, f, 1+random.IntN(80)); !slices.Equal(got, want) {
			t.Fatalf("%+v: got %d calls, want %d", f, len(got), len(want))
		}
	}
}

func TestCallLogsShareAFileAndFlushOnClose(t *testing.T) {
	dir := t.TempDir()
	now := model.Now()
	var writers sync.WaitGroup
	for range 3 {
		log := callLogOn(t, storeIn(t, dir))
		writers.Go(func() {
			for i := range 5000 {
				log.Record(model.Call{At: now, Server: "s", Tool: fmt.Sprint("made-up-", i%50), Outcome: model.UnknownTool, Micros: 700})
			}
			if err := log.Close(); err != nil || log.Dropped() != 0 {
				t.Errorf("close: %v, with %d dropped", err, log.Dropped())
			}
		})
	}
	writers.Wait()

	log := callLogOn(t, storeIn(t, dir))
	newest, _, err := log.Calls(t.Context(), "", model.CallFilter{}, model.Cursor{Limit: 1})
	noError(t, err)
	if newest[0].ID != 15000 || newest[0].Tool != "made-up-49" {
		t.Errorf("the newest call is %+v", newest[0])
	}
	for _, step := range []time.Duration{time.Minute, time.Hour, 24 * time.Hour} {
		since := now.Truncate(step)
		totals, err := log.Totals(t.Context(), model.Series{}, "", model.Period{Since: since, Until: since.Add(step)}, step)
		noError(t, err)
		want := model.Tally{
			Calls: 15000, Errors: 15000, Micros: 15000 * 700, Slowest: 700, Latencies: model.Latencies{688: 15000},
		}
		unknown := totals.ByTool[model.Series{Server: "s", Tool: model.UnknownLabel}]
		if len(totals.ByTool) != 1 || !reflect.DeepEqual(unknown, want) || !reflect.DeepEqual(totals.ByStep[since], want) {
			t.Errorf("by %s: %+v", step, totals)
		}
	}
	const day = 24 * time.Hour
	for since, want := range map[model.Time]int64{now.Truncate(time.Hour): 15000, now.Truncate(time.Hour).Add(time.Hour): 0} {
		totals, err := log.Totals(t.Context(), model.Series{}, "", model.Period{Since: since, Until: now.Truncate(day).Add(2 * day)}, day)
		noError(t, err)
		if got := totals.ByStep[now.Truncate(day)].Errors; got != want {
			t.Errorf("the part of a day since %s has %d errors, want %d", since, got, want)
		}
	}
}

func TestStalledCallLogDropsAndCounts(t *testing.T) {
	log := callLogOn(t, storeIn(t, t.TempDir()))
	stalled, resume := make(chan struct{}), make(chan struct{})
	go func() {
		_ = otherWriter(t, log).run(context.Background(), func(*Tx) error { close(stalled); <-resume; return nil })
	}()
	<-stalled
	const sent = 2*maxQueuedCalls + 100
	for range sent {
		log.Record(model.Call{At: model.Now()})
	}
	close(resume)
	settle(t, log)
	newest, _, err := log.Calls(t.Context(), "", model.CallFilter{}, model.Cursor{Limit: 1})
	noError(t, err)
	if log.Dropped() < 100 || newest[0].ID+log.Dropped() != sent {
		t.Errorf("%d logged and %d dropped of %d", newest[0].ID, log.Dropped(), sent)
	}
}

func TestCallRetention(t *testing.T) {
	store := storeIn(t, t.TempDir())
	// after records calls, prunes to the end, and returns the calls that remain.
	after := func(retention model.Retention, batches ...[]model.Call) []model.Call {
		log := callLogOn(t, store)
		for _, batch := range batches {
			for _, call := range batch {
				log.Record(call)
			}
			settle(t, log)
		}
		other := otherWriter(t, log)
		for more := true; more; {
			noError(t, other.run(t.Context(), func(tx *Tx) (err error) {
				more, err = tx.pruneCalls(retention)
				return err
			}))
		}
		var recent model.CallFilter
		recent.Since, recent.Until = 1, model.Now()+1
		return everyCall(t, log, recent, 1000)
	}
	calls := func(n int, age time.Duration, body string) []model.Call {
		return slices.Repeat([]model.Call{{At: model.Now().Add(-age), Result: body}}, n)
	}

	if left := after(model.Retention{Days: 1, MiB: 512}, calls(4500, 25*time.Hour, "")); len(left) != 0 {
		t.Errorf("%d old calls remain", len(left))
	}
	if left := after(model.Retention{Days: 1, MiB: 512}, calls(10, 25*time.Hour, ""), calls(3, time.Minute, "")); len(left) != 3 || left[0].ID != 4513 {
		t.Errorf("of 3 recent calls: %+v", left)
	}
	left := after(model.Retention{Days: 1, MiB: 1}, calls(2000, 0, strings.Repeat("x", 1000)))
	if len(left) < 600 || len(left) > 1000 || left[0].ID != 6513 {
		t.Errorf("1 MiB holds %d calls of 1 kB", len(left))
	}
}

func TestDamagedCallLogIsSetAside(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, CallLogFileName)
	noError(t, os.WriteFile(path, []byte(strings.Repeat("damage", 1000)), 0o600))
	log := callLogOn(t, storeIn(t, dir))
	log.Record(model.Call{At: model.Now(), Namespace: "team", Arguments: "{}"})
	call, err := log.Call(t.Context(), "team", 1)
	_, kept := os.Stat(path + ".damaged")
	noError(t, errors.Join(err, kept))
	if _, err := log.Call(t.Context(), "", 1); call.Arguments != "{}" || model.CodeOf(err) != model.NotFound {
		t.Errorf("own namespace: %+v; another: %v", call, err)
	}
}

func busyCall(i int) model.Call {
	return model.Call{At: model.Now(), Server: "s", Tool: benchTools[i%len(benchTools)], Actor: "key:ci", Door: model.DoorHTTP, Outcome: model.OutcomeOK, Micros: 300}
}

var benchTools = strings.Split("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWX", "")

func fillCallLog(b *testing.B, log *CallLog, rows int) {
	for i := range rows {
		log.Record(busyCall(i))
		if i%4000 == 3999 {
			settle(b, log)
		}
	}
	settle(b, log)
}

func BenchmarkLogCall(b *testing.B) {
	log := callLogOn(b, storeIn(b, b.TempDir()))
	b.ResetTimer()
	fillCallLog(b, log, b.N)
}

func BenchmarkListCalls(b *testing.B) {
	for _, rows := range []int{100_000, 1_000_000} {
		log := callLogOn(b, storeIn(b, b.TempDir()))
		log.Record(model.Call{At: model.Now(), Outcome: model.Timeout})
		fillCallLog(b, log, 10_000)
		early := model.LogFilter{Period: model.Period{Until: model.Now()}}
		fillCallLog(b, log, rows-10_000)
		for name, filter := range map[string]model.CallFilter{
			"all": {}, "tool": {Tool: "a"}, "rare": {Outcome: model.AnyFailure}, "early": {LogFilter: early},
		} {
			b.Run(fmt.Sprint(rows, "/", name), func(b *testing.B) {
				for b.Loop() {
					_, _, err := log.Calls(b.Context(), "", filter, model.Cursor{Limit: 50})
					noError(b, err)
				}
			})
		}
	}
}
