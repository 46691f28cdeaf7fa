package main

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/catflap/catflap/db/pgtest"
	"github.com/catflap/catflap/handlers/apptest"
)

// 0.1.0 wrote the database from the files beside it. It also has an older release, a model, a Nacos registry
// and a remote upstream, each with a token in its URL.
const (
	unsealedDir = "testdata/unsealed/"
	unsealedKey = "CATFLAP_SECRET_KEY=d27d8911f741a3a2415b2e99d67f94f450c0dede96187e205c09e595d676fd18"
)

func TestWhatAnOldVersionLeftInClearIsSealed(t *testing.T) {
	t.Parallel()
	packed, err := os.Open(unsealedDir + "0.1.0.db.gz")
	apptest.Check(t, err)
	defer packed.Close()
	unpacked, err := gzip.NewReader(packed)
	apptest.Check(t, err)
	database, err := io.ReadAll(unpacked)
	apptest.Check(t, err)
	wantText(t, string(database), marker+"-appid", marker+"-first", marker+"-figma", marker+"-key")

	upgrade := func(t *testing.T, catflap *installation) {
		catflap.run("restore", catflap.file("old.db", string(database)))
		wantText(t, wantNoMarker(t, "the export", catflap.run("export")), "appid=********")
		report := catflap.run("apply", unsealedDir+"catflap.yaml") + catflap.run("import", unsealedDir+"pets.yaml")
		if regexp.MustCompile(`(?m)^(created|changed|skipped)`).MatchString(report) {
			t.Errorf("the same files changed something:\n%s", report)
		}
		wantNoMarker(t, "a backup", catflap.run("backup", "-"))
		files, _ := filepath.Glob(filepath.Join(catflap.dir, "catflap.db*"))
		for _, file := range files {
			content, err := os.ReadFile(file)
			apptest.Check(t, err)
			wantNoMarker(t, file, string(content))
		}
		// Either would be refused if the sealing had counted as an edit.
		wantText(t, catflap.apply(`{servers: [{uniqueKey: shop}], upstreams: [{name: child, command: ["true"]}]}`),
			"changed")
	}
	t.Run("SQLite", func(t *testing.T) { upgrade(t, install(t, unsealedKey)) })
	t.Run("PostgreSQL", func(t *testing.T) {
		upgrade(t, install(t, unsealedKey, "CATFLAP_DATABASE="+pgtest.Start(t).NewDatabase(t)))
	})
}
