package shape

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestAMatchInAnOversizedEntryIsShown(t *testing.T) {
	filler := strings.Repeat(`ok\n`, 3000)
	logs := document{`[{"log":"` + filler + `"},{"log":"` + filler + `错误 Disk 9` + filler + `"}]`, true}
	for _, room := range []int{500, 1500} {
		got, err := newPage(Query{Grep: "错误 disk"}, room).fill(logs)
		if err != nil || length(string(got)) > room || !strings.Contains(gjson.GetBytes(got, "match").Str, "Disk 9") {
			t.Errorf("in %d: %s, %v", room, got, err)
		}
	}
}

func TestFieldsThatKeepNothingAreAnsweredWithTheNames(t *testing.T) {
	for field, outlined := range map[string]bool{"name": true, "title": false} {
		fields, err := ParseFields([]string{field})
		if err != nil {
			t.Fatal(err)
		}
		got, err := newPage(Query{Fields: fields}, 500).fill(document{`[{"title":"a"}]`, true})
		if err != nil || gjson.GetBytes(got, "field_sizes.title").Exists() != outlined {
			t.Errorf("%s: %s, %v", field, got, err)
		}
	}
}
