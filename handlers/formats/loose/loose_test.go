package loose_test

import (
	"testing"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/loose"
)

func TestParseTime(t *testing.T) {
	for want, spellings := range map[time.Time][]string{
		time.Date(2023, 6, 19, 14, 20, 0, 0, time.Local): {
			"2023-06-19T14:20:00", "2023-06-19 14:20:00.000000", "June 19, 2023 2:20pm", "Jun 19, 2023 at 2:20 PM", "2023-6-19 @14h 20m 00s 0ms",
			"2023-06-19@14h20m00s", "2023/6/19 14:20", "2023年6月19日 14:20:00", "6/19/2023, 2:20:00 PM", "19/06/2023 14:20", "19.06.2023 14:20",
		},
		time.Date(2023, 6, 19, 14, 20, 0, 0, time.UTC): {
			"1687184400", "1687184400000", "1687184400.0", "2023-06-19T14:20:00.000Z", "2023-06-19 22:20:00+08:00", "2023-06-19T22:20:00+0800",
			"Mon, 19 Jun 2023 14:20:00 GMT", "Mon Jun 19 2023 22:20:00 GMT+0800 (China Standard Time)",
		},
		time.Date(2023, 5, 12, 21, 32, 29, 28e6, time.Local): {"2023-5-12 @21h 32m 29s 28ms"},
		time.Date(2023, 8, 8, 0, 0, 0, 0, time.Local):        {"2023-08-08", "20230808", "8/8/2023", "8 August 2023"},
	} {
		for _, text := range spellings {
			if got, err := loose.ParseTime(text); err != nil || got != model.TimeOf(want) {
				t.Errorf("%q is %v (%v), want %v", text, got, err, want)
			}
		}
	}
	for _, text := range []string{"01/02/2024", "yesterday", "2023-13-01", "42", "NaN", "2023-06-19 25:00"} {
		if got, err := loose.ParseTime(text); err == nil {
			t.Errorf("%q was read as %v", text, got)
		}
	}
}

func TestIDsAreValidAndDistinct(t *testing.T) {
	ids, seen := loose.IDs{}, map[string]bool{}
	for _, wanted := range []string{"a", "a", "a-2", "", "3", "a.b", "a_b", "a b", "猫", "狗", string(make([]byte, 300))} {
		if id := ids.Next(wanted); seen[id] || !model.ValidID(id) {
			t.Errorf("%q became %q", wanted, id)
		} else {
			seen[id] = true
		}
	}
}
