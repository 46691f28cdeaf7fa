package registry_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/registry"
)

func TestAnUpstreamsStoredProblemKeepsItsMessage(t *testing.T) {
	app := apptest.Start(t)
	refusing := instanceServing(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	var input registry.SaveUpstream
	input.Name = "wiki"
	input.URL = refusing.URL
	shown := apptest.Do(app, input).Upstream

	stored, err := db.Get(t.Context(), app.Store, func(tx *db.Tx) (model.Upstream, error) {
		return tx.Upstream("", "wiki")
	})
	apptest.Check(t, err)
	problem := stored.ListProblem
	if problem.ID == "" || len(problem.Params) == 0 || !strings.Contains(problem.Text, "403") {
		t.Errorf("the stored problem is %#v", problem)
	}
	if shown.Reason.ID == "" || shown.Reason.Text != shown.Problem {
		t.Errorf("the problem %q is shown as %#v", shown.Problem, shown.Reason)
	}
}
