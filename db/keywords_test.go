package db

import (
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/migrations"
)

func TestOlderKeysAreSplitAtChineseCommas(t *testing.T) {
	names, err := fs.Glob(migrations.Files, "sqlite/*_split_keywords.sql")
	succeed(t, err)
	migration, err := fs.ReadFile(migrations.Files, names[0])
	succeed(t, err)
	cases := []struct {
		entry model.Entry
		// split is nil for keys that stay as they are.
		split []string
	}{
		{model.Entry{Keywords: []string{"武当，张三丰, wudang"}}, []string{"武当", "张三丰", "wudang"}},
		{model.Entry{Keywords: []string{",", "茶、{{char}}，", "green tea"}}, []string{"茶", "{{char}}", "green tea"}},
		{model.Entry{Keywords: []string{"Well, well"}}, nil},
		{model.Entry{Keywords: []string{"，"}}, nil},
		{model.Entry{Keywords: []string{"/好，{1,2}/"}}, nil},
		{model.Entry{Keywords: []string{"好，{1,2}"}, UseRegex: true}, nil},
		{model.Entry{Keywords: []string{`"是","否"，`}}, nil},
		{model.Entry{Keywords: []string{"你好，世界"}, Record: model.Record{Extra: []byte(`{}`)}}, nil},
	}
	onBothEngines(t, func(t *testing.T, at Location) {
		store, err := Open(t.Context(), at)
		succeed(t, err)
		defer store.Close()
		writeIndex(t, store, func(tx *Tx) error {
			var book model.WorldBook
			failures := []error{tx.SaveWorldBook(&book)}
			for i, c := range cases {
				c.entry.ID = strconv.Itoa(i)
				c.entry.SecondaryKeys = c.entry.Keywords
				failures = append(failures, tx.SaveEntry(&book, &c.entry))
			}
			for statement := range strings.SplitSeq(strings.TrimRight(string(migration), ";\n"), ";") {
				failures = append(failures, tx.exec(statement))
			}
			for i, c := range cases {
				if c.split == nil {
					c.split = c.entry.Keywords
				}
				got, err := tx.Entry(&book, strconv.Itoa(i))
				failures = append(failures, err)
				if !slices.Equal(got.Keywords, c.split) || !slices.Equal(got.SecondaryKeys, c.split) {
					t.Errorf("%q became %q and %q", c.entry.Keywords, got.Keywords, got.SecondaryKeys)
				}
			}
			return errors.Join(failures...)
		})
	})
}
