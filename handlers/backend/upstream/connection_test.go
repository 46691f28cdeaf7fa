package upstream

import (
	"errors"
	"net/http"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/wire"
)

// Two connections start together after a run of failures. One fails again, and then the other connects.
func TestAConnectionThatConnectsEndsTheBackOff(t *testing.T) {
	pool := NewPool(Options{HTTP: new(http.Client)})
	defer pool.Close()
	u := pool.Upstream(Config{Name: "flaky", Endpoint: model.Endpoint{Command: []string{t.TempDir() + "/missing"}}})
	u.attemptsWith(nil).failures = 8
	u.failedLocked(nil, errors.New("exited"))
	newConnection(u, connectionKey{era: wire.StatelessEra}).started()

	conn, _, err := u.take(requirements{era: wire.HandshakeEra})
	if err != nil {
		t.Fatal("another connection was not tried:", err)
	}
	conn.release()
}

func TestATokenGivenAsAUserNameIsHidden(t *testing.T) {
	u := NewPool(Options{}).Upstream(Config{Name: "tracker", Endpoint: model.Endpoint{URL: "https://hush-token@tracker.example/mcp"}})
	if got := u.describe(errors.New("refused hush-token")).Text; got != "upstream tracker refused "+model.Masked {
		t.Errorf("got %q", got)
	}
}
