package spreadsheet

import "testing"

func TestTextIsNeverComputedOrConverted(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+A1": "'+A1", "-A1": "'-A1", "@SUM(A1)": "'@SUM(A1)", "＝1": "'＝1",
		" =1": "' =1", "\t=1": "'\t=1", "\u3000=1": "'\u3000=1", `"=1`: `'"=1`, "a;=1": "a;'=1", "a\r\n=1": "a\r'\n=1",
		"007": "'007", "1e5": "'1e5", "3-4": "'3-4", "12345678901234567890": "'12345678901234567890",
		"": "", "查询订单": "查询订单", "a=b, c-d": "a=b, c-d", "404 not found": "404 not found", "key:ci": "key:ci",
	} {
		if got := Text(text); got != want {
			t.Errorf("Text(%q) = %q, want %q", text, got, want)
		}
	}
}
