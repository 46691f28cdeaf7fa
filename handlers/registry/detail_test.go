package registry_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/registry"
)

func TestAServersDetailFollowsSavedEditsOnly(t *testing.T) {
	app, backend := startShop(t)
	read := func() *registry.ServerDetail { return new(apptest.Do(app, registry.GetServer{ServerRef: shop})) }
	before := read().Entry("query").RouteRule.URL
	read().Entry("query").RouteRule.URL = "typed, and never saved"
	if detail := read(); detail.Entry("query").RouteRule.URL != before || detail.Change("query") != nil {
		t.Errorf("editing a copy changed the draft to %+v", detail.Entry("query").RouteRule)
	}
	apptest.Check(t, setRoute(app, model.RouteRule{URL: backend + "/v2"}))
	if change := read().Change("query"); change == nil || change.After.RouteRule.URL != backend+"/v2" {
		t.Errorf("after an edit, the change is %+v", change)
	}
}

func TestAServersDetailIsWhatIsStoredAfterAnyEdits(t *testing.T) {
	app, backend := startShop(t)
	random := rand.New(rand.NewPCG(22, 1))
	pick := func(values ...string) string { return values[random.IntN(len(values))] }
	saveSpec := func(name, description string) {
		apptest.Do(app, registry.SaveToolSpec{SpecDefinition: registry.SpecDefinition{
			Name: name, Description: description, InputSchema: []byte(`{"type":"object"}`),
		}})
	}
	names := []string{"a", "b", "c", "d"}
	for _, name := range names {
		saveSpec(name, "first")
	}
	for step := range 80 {
		name := pick(names...)
		detail := apptest.Do(app, registry.GetServer{ServerRef: shop})
		action := pick("set", "set", "set", "spec", "remove", "publish")
		switch {
		case action == "spec":
			saveSpec(name, fmt.Sprint("version ", step))
		case action == "remove" && detail.Entry(name) != nil:
			apptest.Do(app, registry.RemoveServerTool{ServerEdit: editShop, Tool: name})
		case action == "publish":
			apptest.Do(app, registry.PublishServer{ServerEdit: editShop})
		default: // Two of the routes differ only in a secret.
			rule := model.RouteRule{URL: backend + pick("/v1", "/v1?api_key=one-secret", "/v1?api_key=another-secret")}
			apptest.Do(app, registry.SetServerTool{
				ServerEdit: editShop, Binding: model.Binding{ToolName: name, RouteRule: &rule},
			})
		}
		detail = apptest.Do(app, registry.GetServer{ServerRef: shop})
		apptest.Check(t, app.Store.Read(t.Context(), func(tx *db.Tx) error {
			draft, live, err := registry.DraftAndLive(tx, &detail.Server)
			if !reflect.DeepEqual(detail.Draft, model.Bindings(draft)) ||
				!reflect.DeepEqual(detail.Live, model.Bindings(live)) {
				t.Errorf("step %d, %s %s: the detail is not what is stored", step, action, name)
			}
			if detail.Unpublished == bytes.Equal(registry.Fingerprint(draft), registry.Fingerprint(live)) {
				t.Errorf("step %d, %s %s: unpublished is %t", step, action, name, detail.Unpublished)
			}
			return err
		}))
	}
}
