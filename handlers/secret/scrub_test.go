package secret

import "testing"

func TestOneSecretDoesNotUncoverAnother(t *testing.T) {
	got := NewScrubber([]string{"/a?key=h", "hunter2", ""}).Replace("GET /a?key=hunter2 and hunter2")
	if got != "GET ******** and ********" {
		t.Errorf("got %q", got)
	}
}
