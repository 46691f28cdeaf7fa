package registry_test

import (
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/registry/apply"
)

// fileOf is a file at a place, with empty servers of these names.
func fileOf(place string, servers ...string) apply.Apply {
	input := apply.Apply{File: place}
	for _, key := range servers {
		input.Servers = append(input.Servers, apply.ConfigServer{ServerDefinition: registry.ServerDefinition{UniqueKey: key}})
	}
	return input
}

func pruning(input apply.Apply) apply.Apply {
	input.Prune = true
	return input
}

func wantServerKeys(t *testing.T, app *apptest.App, want string) {
	t.Helper()
	var keys []string
	for _, server := range apptest.Do(app, registry.ListServers{}).Servers {
		keys = append(keys, server.UniqueKey)
	}
	if strings.Join(keys, " ") != want {
		t.Errorf("the servers are %v, want %s", keys, want)
	}
}

func TestPruneRemovesOnlyWhatTheFileAloneMade(t *testing.T) {
	app := apptest.Start(t).In("team")
	for _, key := range []string{"console", "adopted"} {
		apptest.Do(app, registry.CreateServer{ServerDefinition: registry.ServerDefinition{UniqueKey: key}})
	}
	apptest.Do(app, fileOf("b", "theirs", "borrowed"))
	apptest.Do(app, fileOf("a", "adopted", "borrowed", "own", "moved", "remade"))
	apptest.Do(app, fileOf("b", "theirs", "moved"))
	apptest.Do(app, registry.DeleteServer{ServerRef: registry.ServerRef{Server: "remade"}})
	apptest.Do(app, registry.CreateServer{ServerDefinition: registry.ServerDefinition{UniqueKey: "remade"}})
	const before = "console adopted theirs borrowed own moved remade"

	reported := apptest.Do(app, fileOf("a"))
	if len(reported.Changes) != 4 || reported.ChangesAnything() || !strings.Contains(reported.Changes[2].Reason, "--prune") {
		t.Errorf("without prune: %+v", reported.Changes)
	}
	rehearsal := pruning(fileOf("a"))
	rehearsal.DryRun = true
	if !apptest.Do(app, rehearsal).ChangesAnything() {
		t.Error("a dry run does not foresee the removal")
	}
	wantServerKeys(t, app, before)

	forced := pruning(fileOf("a"))
	forced.Force = true
	apptest.Do(app, forced)
	wantServerKeys(t, app, strings.Replace(before, " own", "", 1))
	again := apptest.Do(app, forced)
	if len(again.Changes) != 0 {
		t.Errorf("the second prune: %+v", again.Changes)
	}
}

func TestPruneStopsAtAnEdit(t *testing.T) {
	for name, edit := range map[string]registry.UpdateServer{
		"described": {Description: new("by hand")}, "renamed": {UniqueKey: new("other")},
	} {
		t.Run(name, func(t *testing.T) {
			app := apptest.Start(t).In("team")
			apptest.Do(app, fileOf("a", "own"))
			edit.Server = "own"
			apptest.Do(app, edit)
			input := pruning(fileOf("a"))
			_, err := apptest.Try(app, input)
			apptest.WantCode(t, err, model.Conflict, "edited outside")
			input.Force = true
			apptest.Do(app, input)
			wantServerKeys(t, app, "")
		})
	}
}

func TestAnIDTellsFilesApartWhereverTheyAre(t *testing.T) {
	app := apptest.Start(t).In("team")
	withID := func(id string, input apply.Apply) apply.Apply {
		input.ID = id
		return input
	}
	apptest.Do(app, fileOf("laptop", "one"))
	apptest.Do(app, withID("first", fileOf("laptop", "one")))
	apptest.Do(app, withID("second", pruning(fileOf("laptop", "two"))))
	apptest.Do(app, pruning(fileOf("laptop")))
	wantServerKeys(t, app, "one two")
	apptest.Do(app, withID("first", pruning(fileOf("runner"))))
	wantServerKeys(t, app, "two")
	_, err := apptest.Try(app, pruning(fileOf("")))
	apptest.WantCode(t, err, model.InvalidInput, "is needed to prune")
}
