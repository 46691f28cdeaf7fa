package web

import "testing"

func TestEscapedArgumentsCanBeRead(t *testing.T) {
	for arguments, want := range map[string]string{
		`"\u6279\u51c61 \ud83d\ude00"`:    `"批准1 😀"`,
		`"a\u200bb \u202e \u0022 \ud83d"`: `"a\u200bb \u202e \u0022 \ud83d"`,
		`"C:\\u6279"`:                     `"C:\\u6279"`,
	} {
		got := readableArguments(arguments)
		if got != want {
			t.Errorf("%s is shown as %s, want %s", arguments, got, want)
		}
	}
}
