package openapi

import (
	"strings"
	"testing"
)

func TestAnIncompleteAddressCostsOnlyItsOperation(t *testing.T) {
	results := convert(t, opening+`paths: {/a: {get: {}, post: {servers: [{url: "https://{agent}"}]}}}`, Options{})
	if results[0].Rule.URL != "https://a.example/v1/a" || !strings.Contains(results[1].Skipped.Text, "incomplete") {
		t.Errorf("got %+v", results)
	}
}
