package registry_test

import (
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/registry"
)

func TestListsAreMendedAndCallsValidatedAsWritten(t *testing.T) {
	r := startRuled(t)
	r.offer("find", `{"filter[id]":{"type":"array","maxItems":1}}`)
	file := strings.Replace(r.file, "PREFIX", "", 1) + `keys: [{name: ci, secret: ci-key}]
    switches: [{tool: find, needsConfirm: true}]`
	file = strings.Replace(file, "properties: {id: {type: number}}, maxProperties: 1",
		"oneOf: [{properties: {$id: {type: number}}, required: [$id]}, {properties: {url: {}}, required: [url]}]", 1)
	r.Apply(file)

	list := r.RPC("shop", "ci-key", "tools/list", "{}").Body
	if !strings.Contains(list, `"filter_id":{"type":"array","maxItems":1,"description":"(Sent as filter[id])","items":{}}`) ||
		strings.Contains(list, "oneOf") {
		t.Errorf("listed %s", list)
	}
	wantCall(t, r.App, "ci-key", "find", `{"filter_id":[7],"confirm":true}`, `ran {"filter[id]":[7]}`)
	wantCall(t, r.App, "ci-key", "find", `{"filter[id]":[7],"confirm":true}`, `ran {"filter[id]":[7]}`)
	wantCall(t, r.App, "ci-key", "find", `{"filter[id]":[7],"filter_id":[8],"confirm":true}`, "invalid_input")
	wantCall(t, r.App, "ci-key", "find", `{"filter_id":[7,8],"confirm":true}`, "invalid_input")
	wantCall(t, r.App, "ci-key", "repoDelete", `{"id":9007199254740993}`, `ran {"$id":9007199254740993}`)
	wantCall(t, r.App, "ci-key", "repoDelete", `{"id":1,"url":"both"}`, "invalid_input")

	warnings := strings.Join(apptest.Do(r.App, registry.GetServer{ServerRef: shop}).Warnings, "\n")
	if !strings.Contains(warnings, "over 53 characters, such as "+longName) || !strings.Contains(warnings, "repo/Delete") {
		t.Errorf("warned: %s", warnings)
	}
}
