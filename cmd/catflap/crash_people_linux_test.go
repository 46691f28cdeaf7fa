package main

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/handlers/apptest"
)

// peopleRun is what alice's clients were told before a kill. Each worker has fields of its own.
type peopleRun struct {
	*team
	client *apptest.OAuthClient

	access, refresh, usedRefresh string
	// tokens are the last token of the connection that was acknowledged, and any that was sent after it.
	tokens            []string
	memories, results []string
	// signedIn has the access tokens that are still to be revoked.
	signedIn, revoked []string
	acknowledged      atomic.Int64
}

// post reports false when the server is gone. Any other failure is the test's.
func (r *peopleRun) post(path, body string, headers ...string) (string, bool) {
	response, err := pooled.RoundTrip(r.server.newRequest(r.t, http.MethodPost, path, body, headers))
	if err != nil {
		return "", false
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusBadRequest {
		r.t.Errorf("%s answered %s %.300s", path, response.Status, reply)
		return "", false
	}
	r.acknowledged.Add(1)
	return string(reply), err == nil
}

func (r *peopleRun) postForm(path string, form url.Values) (string, bool) {
	return r.post(path, form.Encode(), "Content-Type", "application/x-www-form-urlencoded", "Cookie", r.cookie)
}

// collect calls a tool as alice, and notes the id in its result.
func (r *peopleRun) collect(ids *[]string, idField, tool, members string) bool {
	reply, ok := r.post(teamPath+"/"+aliceKey, teamCall(tool, members), "Accept", "application/json")
	if ok {
		*ids = append(*ids, resultOf(reply).Get(idField).Str)
	}
	return ok
}

func (r *peopleRun) remember() bool {
	return r.collect(&r.memories, "memory_id", "web_add_memory", fmt.Sprintf(`"title":"t","content":"w%d"`, rand.Int()))
}

func (r *peopleRun) storeResult() bool { return r.collect(&r.results, "result_id", "report", "") }

func (r *peopleRun) rotate() bool {
	reply, ok := r.postForm("/oauth/token", url.Values{
		"client_id": {r.client.ID}, "grant_type": {"refresh_token"}, "refresh_token": {r.refresh},
	})
	if ok {
		r.usedRefresh = r.refresh
		r.access = gjson.Get(reply, "access_token").Str
		r.refresh = gjson.Get(reply, "refresh_token").Str
	}
	return ok
}

func (r *peopleRun) revoke() bool {
	if len(r.signedIn) == 0 {
		return false
	}
	token := r.signedIn[0]
	r.signedIn = r.signedIn[1:]
	_, ok := r.postForm("/oauth/revoke", url.Values{"client_id": {r.client.ID}, "token": {token}})
	if ok {
		r.revoked = append(r.revoked, token)
	}
	return ok
}

func (r *peopleRun) reconnect() bool {
	token := fmt.Sprint("token-", rand.Int())
	r.tokens = append(r.tokens, token)
	_, ok := r.postForm(connectPath, url.Values{"token": {token}})
	if ok {
		r.tokens = []string{token}
	}
	return ok
}

func (r *peopleRun) workThenKill() {
	r.access, r.refresh = r.client.SignIn(r.cookie)
	r.rotate()
	for range 5 {
		access, _ := r.client.SignIn(r.cookie)
		r.signedIn = append(r.signedIn, access)
	}
	ctx, stop := context.WithCancel(r.t.Context())
	var workers sync.WaitGroup
	defer workers.Wait()
	defer stop()
	enough := r.acknowledged.Load() + 10 + rand.Int64N(40)
	for _, work := range []func() bool{r.remember, r.storeResult, r.rotate, r.revoke, r.reconnect} {
		workers.Go(func() {
			for ctx.Err() == nil && work() {
				time.Sleep(rand.N(5 * time.Millisecond))
			}
		})
	}
	waitUntil(r.t, "writes are acknowledged", func() bool { return r.acknowledged.Load() >= enough })
	apptest.Check(r.t, r.server.Process.Kill())
	<-r.server.exited
}

func (r *peopleRun) restartAndCheck() {
	t := r.t
	r.restart()
	checkSound(t, r.database())
	for _, id := range r.results {
		wantText(t, r.readOn(aliceKey, id), "signed")
	}
	r.results = nil
	signed := r.readOn(r.access, r.call(r.access, "report", "").Get("result_id").Str)
	if !strings.Contains(signed, digestOf(r.tokens[0])) && !strings.Contains(signed, digestOf(r.tokens[len(r.tokens)-1])) {
		t.Errorf("the connection has none of the tokens %v", r.tokens)
	}
	r.reconnect()
	wantReply(t, r.client.Refresh(r.usedRefresh), http.StatusBadRequest, "invalid_grant")
	for _, token := range r.revoked {
		reply := r.server.postJSON(t, teamPath, teamCall("report", ""), "Authorization", "Bearer "+token)
		wantReply(t, reply, http.StatusUnauthorized)
	}
	r.revoked = nil
	withSQLite(t, r.database(), func(raw *sql.DB) {
		own := setOf(selectAll(t, raw, `SELECT id FROM memories WHERE user_id <> ''`))
		for _, id := range r.memories {
			if !own[id] {
				t.Fatalf("the memory %q is lost, or no longer private", id)
			}
		}
	})
}

func TestReliabilityKillsWhilePeopleWork(t *testing.T) {
	t.Parallel()
	r := &peopleRun{team: startTeam(install(t)), tokens: []string{aliceToken}}
	r.restart()
	r.client = r.register()
	r.remember()
	rounds := sized(3, 100)
	for round := 0; round < rounds && !t.Failed(); round++ {
		r.workThenKill()
		r.restartAndCheck()
	}
	withSQLite(t, r.database(), func(raw *sql.DB) {
		// A killed process holds the queue until its lease ends.
		selectAll(t, raw, `UPDATE search_builds SET held_until = 0`)
		r.awaitVectors()
		missing := selectAll(t, raw,
			`SELECT id FROM search_passages LEFT JOIN search_vectors USING (index_name, passage) WHERE vector IS NULL`)
		if len(missing) > 0 {
			t.Errorf("%v have no vector", missing)
		}
	})
	t.Logf("%d kills; %d acknowledged writes", rounds, r.acknowledged.Load())
}
