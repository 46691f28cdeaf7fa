package console

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/web"
)

type sampleRow struct {
	Name string `json:"name"`
}

type sample struct {
	Text    string            `json:"text"`
	Note    *string           `json:"note"`
	Rules   []string          `json:"rules"`
	Tags    *[]string         `json:"tags"`
	Count   *int              `json:"count"`
	Price   float64           `json:"price"`
	On      bool              `json:"on"`
	Timeout model.Duration    `json:"timeout"`
	Schema  jsontext.Value    `json:"schema"`
	Headers map[string]string `json:"headers"`
	Route   *sampleRow        `json:"route"`
	Rows    []sampleRow       `json:"rows"`
	Secret  string            `json:"-"`
}

func decoded(f *web.Form, posted url.Values) (input sample, ok bool) {
	r := httptest.NewRequest(http.MethodPost, "/", nil)
	r.PostForm = posted
	ok = (&visit{r: r}).decode(f, &input)
	return input, ok
}

func TestFormFieldsAreReadByTheirTypes(t *testing.T) {
	got, ok := decoded(web.FormOf(nil), url.Values{
		"text": {" a\r\nb "}, "note": {""}, "rules": {"one, two\r\n\r\n three "}, "tags": {""}, "count": {" "},
		"on": {"false", "true"}, "timeout": {"90s"}, "schema": {"{\r\n \"b\": 12345678901234567890, \"a\": 1.50}"},
		"headers": {
			`{"X-Team": "a"}`,
		}, "route.name": {"r"}, "rows.1.name": {"second"}, "-": {"x"}, "Secret": {"x"}, "_ns": {"public"},
	})
	want := sample{
		Text: " a\nb ", Note: new(""), Rules: []string{"one, two", "three"}, Tags: &[]string{}, On: true,
		Timeout: model.Duration(90 * time.Second), Schema: jsontext.Value(`{"b":12345678901234567890,"a":1.50}`),
		Headers: map[string]string{"X-Team": "a"}, Route: &sampleRow{"r"}, Rows: []sampleRow{{}, {"second"}},
	}
	if !ok || !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestNumbersAreReadAsABrowserSendsThem(t *testing.T) {
	got, ok := decoded(web.FormOf(nil), url.Values{"count": {"07"}, "price": {".5"}})
	if !ok || *got.Count != 7 || got.Price != 0.5 {
		t.Errorf("got %+v", got)
	}
	for _, text := range []string{"NaN", "Inf", "1,5"} {
		f := web.FormOf(nil)
		_, ok := decoded(f, url.Values{"price": {text}})
		if ok || f.Error.Message != "price → should be a number" {
			t.Errorf("%s gave %v", text, f.Error)
		}
	}
}

func TestAnUntouchedFormChangesNothing(t *testing.T) {
	for _, text := range []string{"a\nb", "a\r\nb\rc\n", "\n lead", "nul\x00", "逗号，comma, "} {
		stored := sample{
			Text:   text,
			Rules:  []string{text, " padded "},
			Count:  new(0),
			Schema: jsontext.Value(`{"z":1e3,"a":{}}`),
		}
		f := web.FormOf(stored)
		posted := url.Values{}
		for _, name := range []string{"text", "rules", "count", "schema"} {
			posted.Set(name, strings.ReplaceAll(browserText.Replace(f.Get(name)), "\n", "\r\n"))
		}
		got, ok := decoded(f, posted)
		if !ok || !reflect.DeepEqual(got, stored) {
			t.Errorf("got  %#v\nwant %#v", got, stored)
		}
	}
}

func TestABadFieldIsBlamedAndAllInputKept(t *testing.T) {
	for name, want := range map[string]string{
		"count": "should be a whole number", "timeout": "should be a duration", "schema": "cannot be read", "headers": "cannot be read",
	} {
		f := web.FormOf(nil)
		_, ok := decoded(f, url.Values{name: {"{1"}, "text": {"kept"}})
		if ok || f.Error.Field != name || !strings.Contains(f.Error.Message, want) || f.Get(name) != "{1" ||
			f.Get("text") != "kept" {
			t.Errorf("%s: error %+v, values %v", name, f.Error, f.Values)
		}
	}
}
