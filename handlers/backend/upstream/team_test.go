package upstream_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/registry/apply"
)

func TestAHundredKeysKeepTheirOwnState(t *testing.T) {
	t.Parallel()
	var secrets, keys []string
	for i := range 100 {
		secrets = append(secrets, fmt.Sprintf("key-of-person-%03d", i))
		keys = append(keys, fmt.Sprintf("{name: k%d, secret: %s}", i, secrets[i]))
	}
	app := apptest.Start(t)
	app.Apply(fmt.Sprintf("upstreams: [{name: u, %s}]\nservers: [{uniqueKey: s, keys: [%s], tools: [{upstream: u}]}]",
		endpoint(t, "sessions"), strings.Join(keys, ", ")))
	var calling sync.WaitGroup
	for i, secret := range secrets {
		calling.Go(func() { callAs(app, secret, "keep", fmt.Sprintf(`{"value":"cart %03d"}`, i)) })
	}
	calling.Wait()
	for i, secret := range secrets {
		holds(t, callAs(app, secret, "kept", ""), fmt.Sprintf("kept: cart %03d", i))
	}
}

func TestASharedUpstreamTakesNoLimits(t *testing.T) {
	t.Parallel()
	config := apptest.Config(t, "upstreams: [{name: u, command: [x], shared: true, maxConnections: 5}]")
	_, err := apptest.Try(apptest.Start(t), apply.Apply{Config: config, DryRun: true})
	apptest.WantCode(t, err, model.InvalidInput, "means one connection")
}
