// Package agenttest is a script that uses every web_* tool, for tests to run over any transport.
package agenttest

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
)

// Step is one call, and a part of its result. In Want, "TIME" is any time in UTC, "SCORE" any
// number above zero, and "$name" an id, which later steps can use.
type Step struct{ Tool, Arguments, Want string }

// Writes reports whether the step changes data.
func (s Step) Writes() bool {
	verb := strings.Split(s.Tool, "_")[1]
	return verb != "list" && verb != "get" && verb != "search" && verb != "build"
}

// IDs are the ids that a tour has seen so far, by name.
type IDs map[string]string

// Arguments are a step's with the ids filled in, and with confirm: true if asked for.
func (ids IDs) Arguments(s Step, confirm bool) string {
	arguments := os.Expand(s.Arguments, func(name string) string { return ids[name] })
	if confirm && s.Writes() {
		return `{"confirm":true,` + arguments[1:]
	}
	return arguments
}

// Check ends the test unless the result is ok and holds what the step wants.
func (ids IDs) Check(t testing.TB, s Step, result string) {
	t.Helper()
	var want, got map[string]any
	if err := json.Unmarshal([]byte(s.Want), &want); err != nil {
		t.Fatal(err)
	}
	if json.Unmarshal([]byte(result), &got) != nil || got["ok"] != true || !ids.holds(got, want) {
		t.Fatalf("%s\n got %s\nwant %s", s.Tool, result, s.Want)
	}
}

func (ids IDs) holds(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		for name := range want {
			ok = ok && ids.holds(object[name], want[name])
		}
		return ok
	case []any:
		array, ok := got.([]any)
		ok = ok && len(array) == len(want)
		for i := range want {
			ok = ok && ids.holds(array[i], want[i])
		}
		return ok
	case string:
		text, _ := got.(string)
		if name, isID := strings.CutPrefix(want, "$"); isID {
			if ids[name] == "" {
				ids[name] = text
			}
			return text != "" && text == ids[name]
		}
		switch want {
		case "TIME":
			at, err := time.Parse(time.RFC3339, text)
			return err == nil && at.Location() == time.UTC && at.Unix() > 0
		case "SCORE":
			score, _ := got.(float64)
			return score > 0
		}
	}
	return got == want
}
