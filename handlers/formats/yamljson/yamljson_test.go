package yamljson_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/catflap/catflap/handlers/formats/yamljson"
)

func TestParse(t *testing.T) {
	for source, want := range map[string]string{
		"z: 9007199254740993\na: 1.50\n":          `{"z":9007199254740993,"a":1.50}`,
		"\ufeffa: |\r\n  x\r\n  y\r\nb: True\r\n": `{"a":"x\ny\n","b":true}`,
		"a: 0123\nb: 2030-01-31\nc: no\nd:\n":     `{"a":"0123","b":"2030-01-31","c":"no","d":null}`,
		"a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}":   `{"a":{"x":1,"y":2},"b":{"y":3,"x":1}}`,
		"---\n200: ok\n---\n":                     `{"200":"ok"}`,
		"\ufeff{\"a\":1e400}":                     `{"a":1e400}`,
	} {
		if document, err := yamljson.Parse([]byte(source)); err != nil || string(document.JSON) != want {
			t.Errorf("%q: got %v, %v; want %s", source, document, err, want)
		}
	}
}

type named struct {
	Name string `json:"name"`
}

func TestRefusals(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	for source, want := range map[string]string{
		"":                     "empty",
		"a: 1\na: 2":           "line 2: a is given twice",
		"a: 1\n---\nb: 2":      "second document",
		"a: {{id}}":            "put quotes",
		"a: &a [*a]":           "nested deeper",
		bomb:                   "aliases",
		"list:\n  - nome: x\n": "line 2: list.0.nome → is not a known field; here there can be name, size",
		"a: 1\nb: 2\nc: {url: http://h/{{name}}}": "line 3: did not find expected ',' or '}'; put quotes",
		"a: 1\nb: by: name":                       "line 2: mapping values are not allowed in this context; put quotes",
		"a: 1\nb: *\n":                            "line 2: did not find expected alphabetic or numeric character; put quotes",
		"a:\n  b: 1\n\tc: 2":                      "line 2: found a tab character that violates indentation; indent with spaces",
		"a: \xc4\xe3\xba\xc3":                     "save it as UTF-8",
		"\n\nlist: 3\n":                           "line 3: list → has the wrong type: it should be a list",
	} {
		document, err := yamljson.Parse([]byte(source))
		if err == nil {
			err = document.Decode(&struct {
				List []struct {
					named
					Size   int `json:"size,omitzero"`
					Hidden int `json:"-"`
				} `json:"list"`
			}{})
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %q", source, err, want)
		}
	}
}

func TestWriteReadsBack(t *testing.T) {
	const value = `{"z":"123","n":1.50,"t":"true","e":"","<<":"********","l":[" a\nb","a\nb\n","猫: #"],"o":{},"x":null}`
	var text bytes.Buffer
	if err := yamljson.Write(&text, []byte(value)); err != nil {
		t.Fatal(err)
	}
	if document, err := yamljson.Parse(text.Bytes()); err != nil || string(document.JSON) != value {
		t.Errorf("got %v, %v from\n%s", document, err, &text)
	}
}

func TestALargeValueIsWrittenAsASmallOneIs(t *testing.T) {
	const item = `{"l":[" a\nb","a\n\n b\n","猫: #",[]],"u":"a` + "\u2028" + `b\nc","o":{},"kept":"a\n\n"}`
	write := func(items int) string {
		list := "[" + strings.Repeat(item+",", items-1) + item + "]"
		value := `{"first":1,"a: b":[{"deep":` + list + `,"after":null},` + list + `],"last":"x\n\n"}`
		var text bytes.Buffer
		if err := yamljson.Write(&text, []byte(value)); err != nil {
			t.Fatal(err)
		}
		if document, err := yamljson.Parse(text.Bytes()); err != nil || string(document.JSON) != value {
			t.Fatalf("%d items do not read back: %v", items, err)
		}
		return text.String()
	}
	distinctLines := func(text string) []string { return slices.Compact(slices.Sorted(strings.Lines(text))) }
	small := write(2)
	large := write(300)
	if !slices.Equal(distinctLines(small), distinctLines(large)) {
		t.Errorf("the lines are\n%q, want\n%q", distinctLines(large), distinctLines(small))
	}
}
