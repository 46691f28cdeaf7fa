package upstream

import (
	"errors"
	"net/http"
	"testing"

	"github.com/catflap/catflap/db/model"
)

// Two links start together after a run of failures. One fails again, and then the other connects.
func TestALinkThatConnectsEndsTheBackOff(t *testing.T) {
	pool := NewPool(Options{HTTP: new(http.Client)})
	defer pool.Close()
	u := pool.Upstream(Config{Name: "flaky", Endpoint: model.Endpoint{Command: []string{t.TempDir() + "/missing"}}})
	u.failures = 8
	u.failedLocked(errors.New("exited"))
	newLink(u, lane{era: statelessEra}, need{}.session).started()

	l, err := u.take(need{era: handshakeEra})
	if err != nil {
		t.Fatal("another lane was not tried:", err)
	}
	l.release()
}

func TestATokenGivenAsAUserNameIsHidden(t *testing.T) {
	u := NewPool(Options{}).Upstream(Config{Name: "tracker", Endpoint: model.Endpoint{URL: "https://hush-token@tracker.example/mcp"}})
	if got := u.describe(errors.New("refused hush-token")); got != "upstream tracker refused "+model.Masked {
		t.Errorf("got %q", got)
	}
}
