package backend

import "testing"

func TestOneSecretDoesNotUncoverAnother(t *testing.T) {
	if got := Scrubber([]string{"/a?key=h", "hunter2", ""}).Replace("GET /a?key=hunter2 and hunter2"); got != "GET ******** and ********" {
		t.Errorf("got %q", got)
	}
}
