package imports_test

import (
	"testing"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/formats/openapi"
	"github.com/catflap/catflap/handlers/imports"
	"github.com/catflap/catflap/handlers/registry"
)

func TestImportingAgainKeepsTheTimeoutUnlessGivenAnother(t *testing.T) {
	app := apptest.Start(t)
	for _, step := range []struct{ given, want time.Duration }{
		{time.Minute, time.Minute}, {0, time.Minute}, {time.Second, time.Second},
	} {
		options := openapi.Options{Timeout: model.Duration(step.given)}
		importDocument(app, fixture(t, "depot-3.0.yaml"), imports.OpenAPIOptions{Options: options})
		server := apptest.Do(app, registry.GetServer{ServerRef: registry.ServerRef{Server: testServer}})
		got := time.Duration(server.Live[0].RouteRule.Timeout)
		if got != step.want {
			t.Errorf("an import with %s left %s, want %s", step.given, got, step.want)
		}
	}
}
