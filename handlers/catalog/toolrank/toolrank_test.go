package toolrank_test

import (
	"slices"
	"testing"

	"github.com/catflap/catflap/handlers/catalog/toolrank"
)

func TestKinAreFoundAfterTheVeryWord(t *testing.T) {
	tools := []toolrank.Tool{
		{Name: "a", Description: "Crops a picture"},
		{Name: "b", Description: "Crops a photo"},
		{Name: "c", Description: "Financial statements"},
		{Name: "d", Description: "Various things, especially between several others"},
	}
	index := toolrank.New(tools)
	for request, want := range map[string][]string{
		"photo":       {"b", "a"},
		"my pictures": {"a", "b"},
		"I am wondering about various things, especially finance between several others": {"c"},
	} {
		var got []string
		for _, hit := range index.Search(request, 5, func(int) bool { return true }) {
			got = append(got, tools[hit.Place].Name)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q found %q, want %q", request, got, want)
		}
	}
}
