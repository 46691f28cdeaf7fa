package account_test

import (
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/handlers/op"
)

// anotherNode shares nothing with f but the database.
func (f *fixture) anotherNode() *fixture {
	node := &fixture{f.T, f.store, account.New(f.store), op.NewOperations(op.NewGuard(slog.New(slog.DiscardHandler)))}
	node.ops.Add(node.service.Operations()...)
	return node
}

func TestWrongPasswordsCountForAllNodesTogether(t *testing.T) {
	f := newFixture(t)
	f.add("vera", model.Viewer)
	nodes := []*fixture{f, f.anotherNode(), f.anotherNode()}
	guess := account.SignIn{Name: "vera", Password: "guess", Client: "desk"}
	right := account.SignIn{Name: "vera", Password: password, Client: "desk"}

	run(nodes[0], model.PermissionDenied, guess)
	run(nodes[1], "", right) // This gives the whole allowance back, everywhere.
	var checked atomic.Int32
	var tries sync.WaitGroup
	for i := range 15 {
		tries.Go(func() {
			_, err := op.Do(t.Context(), nodes[i%3].ops, account.Visitor(), guess)
			if model.CodeOf(err) != model.RateLimited {
				checked.Add(1)
			}
		})
	}
	tries.Wait()
	if checked.Load() != 5 {
		t.Errorf("three nodes checked %d guesses, want 5", checked.Load())
	}
	run(f.anotherNode(), model.RateLimited, right)
}
