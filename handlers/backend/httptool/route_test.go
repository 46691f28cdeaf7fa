package httptool

import (
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

func TestCheckRouteRefuses(t *testing.T) {
	const good = "http://api.test/"
	for field, rules := range map[string][]model.RouteRule{
		"url": {
			{URL: ""}, {URL: "api.test/SECRET"}, {URL: "ftp://api.test"}, {URL: "http://"}, {URL: "http://{{host}}/"},
			{URL: "http://api.test{{x}}"}, {URL: "http://api.test:{{port}}/"}, {URL: "http://api.test:70000"},
			{URL: "http://u:SECRET%zz@api.test"}, {URL: good + "{{id"}, {URL: good + "{{}}"}, {URL: good + "{id}"},
			{URL: good + "a\nSECRET"}, {URL: "/no/service"}, {URL: "http://{IP_PORT}/x"},
		},
		"protocol":    {{URL: "/x", ServiceName: "s", Protocol: "grpc"}},
		"method":      {{URL: good, Method: "CONNECT"}},
		"convertType": {{URL: good, ConvertType: "XML"}},
		"additionHeaders": {
			{URL: good, AdditionHeaders: map[string]string{"X-Key: SECRET": ""}},
			{URL: good, AdditionHeaders: map[string]string{"X-Key": "SECRET\r\nX: y"}},
			{URL: good, AdditionHeaders: map[string]string{"content-length": "1"}},
			{URL: good, AdditionHeaders: map[string]string{"x-a": "1", "X-A": "2"}},
		},
		"forwardHeaders": {{URL: good, ForwardHeaders: []string{"host"}}},
		"arguments":      {{URL: good, Arguments: places{"a": {In: model.AsBody}, "b": {In: model.InBody}}}},
		"arguments.a":    {{URL: good, Arguments: places{"a": {In: model.InPath}}}, {URL: good, Arguments: places{"a": {In: model.InHeader, Name: "Host"}}}},
	} {
		for _, rule := range rules {
			err := CheckRoute(&rule)
			if err == nil || op.Coded(err).Field != field || strings.Contains(err.Error(), "SECRET") {
				t.Errorf("%+v: got %v, want %s blamed and no secret", rule, err, field)
			}
		}
	}
}

func TestCheckRouteFillsDefaults(t *testing.T) {
	for method, want := range map[string]string{"": "GET JSON_TO_URL", "delete": "DELETE JSON_TO_URL", " Post": "POST NONE"} { //nolint:gocritic // The space is the test.
		rule := model.RouteRule{URL: "https://api.test", Method: method}
		if err := CheckRoute(&rule); err != nil || rule.Method+" "+string(rule.ConvertType) != want {
			t.Errorf("%q: got %+v, %v; want %s", method, rule, err, want)
		}
	}
}

func TestDestination(t *testing.T) {
	for url, want := range map[string]string{
		"HTTPS://u:********@API.test/a?b": "https://api.test:443",
		"http://api.test:81?{{q}}":        "http://api.test:81",
		"http://[::1]/":                   "http://[::1]:80",
		"http://猫.test/":                  "http://xn--z7x.test:80",
		"/a":                              "http service DEFAULT_GROUP@@orders",
		"https://{IP_PORT}/a":             "https service DEFAULT_GROUP@@orders",
	} {
		if got := Destination(&model.RouteRule{URL: url, ServiceName: "orders"}); got != want {
			t.Errorf("%s: got %s, want %s", url, got, want)
		}
	}
}

func TestServiceWithoutAddressFailsClearly(t *testing.T) {
	_, err := run(t.Context(), newTool(t, newClient(t), model.RouteRule{URL: "/a", ServiceName: "orders"}), op.Call{})
	wantFailure(t, err, model.BackendError, "service DEFAULT_GROUP/orders has no address")
}
