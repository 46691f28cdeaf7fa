package web

import (
	"strings"
	"testing"

	"github.com/a-h/templ"

	"github.com/catflap/catflap/db/model"
)

func TestControlsCanHoldWhatIsStored(t *testing.T) {
	f := FormOf(
		map[string]any{
			"lines": "a\nb",
			"at":    model.Time(1500),
			"kind":  "retired",
			"route": map[string]bool{"on": true},
		},
	)
	for want, control := range map[string]templ.Component{
		">\na\nb</textarea>":                                   f.Text("lines", "common.name"),
		`type="text" id="field-at"`:                            f.Date("at", "common.name"),
		`type="date"`:                                          f.Date("unset", "common.name"),
		`<option value="retired" selected>`:                    f.Select("kind", "common.name", []Choice{{Value: "current"}}),
		`name="route.on" value="true" checked`:                 f.Checkbox("route.on", "common.name"),
		`type="password" id="field-kind" name="kind" value=""`: f.Password("kind", "common.name", "new-password"),
	} {
		html, err := templ.ToGoHTML(inLanguage("en"), control)
		if err != nil || !strings.Contains(string(html), want) {
			t.Errorf("%s lacks %s (%v)", html, want, err)
		}
	}
}
