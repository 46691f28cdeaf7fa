package meaning_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/meaning"
)

func TestAProblemDoesNotQuoteWhatWasSent(t *testing.T) {
	for status, want := range map[int]string{http.StatusUnprocessableEntity: "422", http.StatusForbidden: "403"} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			app, endpoint := start(t)
			remember(app, "car")
			settled(t, app)
			endpoint.Intercept(func(w http.ResponseWriter, _ *http.Request, texts []string) bool {
				w.WriteHeader(status)
				fmt.Fprintf(w, `{"error":{"message":%q}}`, "cannot take "+strings.Join(texts, " "))
				return true
			})
			// The problem of the queue, once there is one, takes the place of that of the queries.
			recall(app, "divorce")
			var ofQuery string
			until(t, app, func(s meaning.Status) bool {
				ofQuery = s.Problem
				return ofQuery != ""
			})
			if !strings.Contains(ofQuery, want) || strings.Contains(ofQuery, "divorce") {
				t.Errorf("a query's problem is %q", ofQuery)
			}
			remember(app, "lawyer")
			until(t, app, func(s meaning.Status) bool {
				if strings.Contains(s.Problem, "lawyer") {
					t.Fatalf("a text's problem is %q", s.Problem)
				}
				return endpoint.TimesSent("lawyer") > 1
			})
		})
	}
}
