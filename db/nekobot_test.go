package db

import (
	"fmt"
	"io/fs"
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/pgtest"
	"github.com/catflap/catflap/migrations"
)

func TestImportedPricesAreMended(t *testing.T) {
	names, err := fs.Glob(migrations.Files, "sqlite/*_nekobot_prices.sql")
	noError(t, err)
	migration, err := fs.ReadFile(migrations.Files, names[0])
	noError(t, err)
	t.Run("SQLite", func(t *testing.T) { mendPrices(t, Location{Dir: t.TempDir()}, string(migration)) })
	t.Run("PostgreSQL", func(t *testing.T) {
		at := Location{Dir: t.TempDir(), URL: pgtest.Start(t).NewDatabase(t)}
		mendPrices(t, at, migrations.ForPostgres(string(migration)))
	})
}

func mendPrices(t *testing.T, at Location, migration string) {
	store, err := Open(t.Context(), at)
	noError(t, err)
	defer store.Close()
	imported := func(fields string) string {
		return `{"nekobot":{` + fields + `},"import":{"digest":"d","revision":1}}`
	}
	const both = `"input_price":2.5,"output_price":10`
	cases := []struct {
		name, extra  string
		edited       bool
		stored, want [2]float64
	}{
		{"as imported", imported(both), false, [2]float64{2.5, 10}, [2]float64{0.0025, 0.01}},
		{"in quotes", imported(`"input_price":"2","name":"\u0000"`), false, [2]float64{2, 0}, [2]float64{0.002, 0}},
		{"renamed", imported(both), true, [2]float64{2.5, 10}, [2]float64{0.0025, 0.01}},
		{"one corrected", imported(both), true, [2]float64{0.0025, 10}, [2]float64{0.0025, 0.01}},
		{"priced here", imported(`"input_price":"free","output_price":null`), true, [2]float64{1, 2}, [2]float64{1, 2}},
		{"made here", "", false, [2]float64{2.5, 10}, [2]float64{2.5, 10}},
	}
	noError(t, store.Write(t.Context(), func(tx *Tx) error {
		for i, c := range cases {
			m := model.AIModel{Name: c.name, InputPrice: c.stored[0], OutputPrice: c.stored[1]}
			m.ID = fmt.Sprint(i)
			if c.extra != "" {
				m.Extra = []byte(c.extra)
			}
			err := tx.SaveAIModel(&m)
			if err == nil && c.edited {
				err = tx.SaveAIModel(&m)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}))
	engine, err := at.engine()
	noError(t, err)
	migrating, err := engine.open(t.Context(), mainTables)
	noError(t, err)
	defer migrating.Close()
	_, err = migrating.ExecContext(t.Context(), migration)
	noError(t, err)

	for i, c := range cases {
		m, err := Get(t.Context(), store, func(tx *Tx) (model.AIModel, error) { return tx.AIModel("", fmt.Sprint(i)) })
		noError(t, err)
		got := [2]float64{m.InputPrice, m.OutputPrice}
		if got != c.want || (m.Revision > 1) != c.edited {
			t.Errorf("%s: got %v at revision %d, want %v", c.name, got, m.Revision, c.want)
		}
	}
}
