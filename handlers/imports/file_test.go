package imports

import "testing"

func TestMember(t *testing.T) {
	file := InMemory("a", []byte("\uFEFF {\"a\" :\r\n {\"b\": [1, {}]} , \"c\":\"d\",\"e\":[]}\n{\"next\":1}"))
	file.job = &Job{}
	for name, want := range map[string]string{"a": `{"b": [1, {}]}`, "c": `"d"`, "e": `[]`, "b": "", "next": ""} {
		if got := string(file.Member(name)); got != want {
			t.Errorf("member %s is %q, want %q", name, got, want)
		}
	}
}
