package meaning_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/meaning"
	"github.com/catflap/catflap/handlers/meaning/meaningtest"
)

func failing(status int, text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, text, status) }
}

func TestAFailingModelLeavesKeywordsAndSaysSo(t *testing.T) {
	for name, fail := range map[string]func(http.ResponseWriter, *http.Request){
		"503":        failing(http.StatusServiceUnavailable, "loading"),
		"500":        failing(http.StatusInternalServerError, "no memory"),
		"in time":    func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"one vector": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"data":[]}`) },
		"rebuild":    func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"data":[{"embedding":[1,2]}]}`) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app, endpoint := start(t)
			remember(app, "car")
			settled(t, app)
			endpoint.Intercept(func(w http.ResponseWriter, r *http.Request, _ []string) bool {
				fail(w, r)
				return true
			})
			remember(app, "dog")
			got, warning := recall(app, "dog")
			if !slices.Equal(got, []string{"dog"}) || !strings.Contains(warning, "only keywords") {
				t.Errorf("found %q with the warning %q", got, warning)
			}
			status := apptest.Do(app, meaning.GetSearch{})
			if status.Pending != 1 || !strings.Contains(status.Problem, name) {
				t.Errorf("got %+v", status)
			}
			endpoint.Intercept(nil)
			endpoint.CloseClientConnections()
			until(t, app, func(meaning.Status) bool {
				got, _ := recall(app, "puppy")
				return len(got) == 1
			})
			settled(t, app)
		})
	}
}

func TestTextsThatAreRefusedDoNotBlockTheQueue(t *testing.T) {
	app, endpoint := start(t)
	endpoint.Intercept(func(w http.ResponseWriter, _ *http.Request, texts []string) bool {
		all := strings.Join(texts, "")
		refused := len(texts) > 10 || len(all) > 300 || strings.Contains(all, "poison")
		if refused {
			http.Error(w, "too much", http.StatusBadRequest)
		}
		return refused
	})
	long := strings.Repeat("doctor ", 200)
	for _, text := range []string{"poison", long, "car"} {
		remember(app, text)
	}
	settled(t, app)
	wantRecalled(t, app, "automobile", "car")
	if got, _ := recall(app, "physician"); len(got) != 1 {
		t.Errorf("the long text gave %q", got)
	}
}

func TestTheQueueOutlivesItsProcessAndIsSharedByNodes(t *testing.T) {
	dir := t.TempDir()
	endpoint := meaningtest.Start(t)
	app := apptest.StartWith(t, apptest.Options{DataDir: dir})
	asked := make(chan struct{})
	endpoint.Intercept(func(_ http.ResponseWriter, r *http.Request, texts []string) bool {
		if texts[0] != "car" {
			return false
		}
		close(asked)
		<-r.Context().Done()
		return true
	})
	addModel(app, "mini", endpoint.BaseURL)
	remember(app, "car")
	choose(app, "mini")
	<-asked
	endpoint.Intercept(nil)
	first := apptest.StartWith(t, apptest.Options{DataDir: dir})
	second := apptest.StartWith(t, apptest.Options{DataDir: dir})
	apptest.Check(t, app.Close())
	for i := range 100 {
		remember(first, fmt.Sprint("note ", i))
	}
	if status := settled(t, second); status.Indexed != 101 || endpoint.TimesSent("note ") != 100 {
		t.Errorf("sent %d notes, and got %+v", endpoint.TimesSent("note "), status)
	}
	wantRecalled(t, first, "automobile", "car")
	wantRecalled(t, second, "automobile", "car")
}

func TestAnotherModelRebuildsAndNoneStops(t *testing.T) {
	app, endpoint := start(t)
	remember(app, "red car")
	settled(t, app)
	wantRecalled(t, app, "automobile", "red car")
	choose(app, "mini")
	id := addModel(app, "maxi", endpoint.BaseURL)
	choose(app, id)
	settled(t, app)
	wantRecalled(t, app, "automobile", "red car")
	if sent := endpoint.TimesSent("red car"); sent != 2 {
		t.Errorf("the text was sent %d times for two models", sent)
	}
	apptest.Do(app, agent.DeleteModel{ModelRef: agent.ModelRef{ModelID: id}})
	wantRecalled(t, app, "automobile")
	if status := apptest.Do(app, meaning.GetSearch{}); status.Model != "" {
		t.Errorf("got %+v", status)
	}
	apptest.Check(t, app.Store.DropUnusedVectors(t.Context()))
}
