package op_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/catflap/catflap/handlers/op"
)

func TestALargeTextIsEscapedWhole(t *testing.T) {
	for shift := range 12 {
		text := strings.Repeat("x", shift) + strings.Repeat("猫\"😺\\\n\x00", 40_000)
		encoded := op.AppendText(nil, []byte(text), false)
		if !gjson.ValidBytes(encoded) || gjson.GetBytes(encoded, "content.0.text").Str != text {
			t.Errorf("shifted by %d, the text changed", shift)
		}
	}
}
