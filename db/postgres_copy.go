package db

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/catflap/catflap/db/model"
)

// A batch of copied rows is written at either size.
const (
	copyRows  = 128
	copyBytes = 4 << 20
)

func (p *postgres) snapshot(ctx context.Context, path string) error {
	// The copy is temporary, so it needs no journal on disk and no sync.
	file, err := openExisting(path, "journal_mode(MEMORY)", "synchronous(OFF)")
	if err != nil {
		return err
	}
	target := soleUser{conn{pool: file}}
	if err := migrateSQLite(ctx, file, mainTables); err != nil {
		return errors.Join(err, target.close())
	}
	return errors.Join(target.run(ctx, func(to *Tx) error {
		return p.read(ctx, func(from *Tx) error { return copyTables(to, from, to) })
	}), target.close())
}

// read runs fn on a connection of its own.
func (p *postgres) read(ctx context.Context, fn func(*Tx) error) error {
	own, err := p.open(ctx, mainTables)
	if err != nil {
		return err
	}
	defer own.Close()
	reader := newReaders(own)
	defer reader.close()
	return reader.run(ctx, fn)
}

func (p *postgres) keepAside(ctx context.Context) (folder, database string, err error) {
	var used bool
	if err := p.read(ctx, func(tx *Tx) error {
		used, err = one(tx, column[bool], `SELECT EXISTS (SELECT 1 FROM vault)`)
		return err
	}); err != nil {
		return "", "", err
	}
	folder, err = keepAside(p.dir, KeyFileName)
	if err != nil || !used {
		return folder, "", err
	}
	if folder == "" {
		folder, err = newReplacedFolder(p.dir)
		if err != nil {
			return "", "", err
		}
	}
	database = filepath.Join(folder, FileName)
	file, err := os.OpenFile(database, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return "", "", err
	}
	defer syncFolder(folder)
	return folder, database, errors.Join(p.snapshot(ctx, database), file.Sync(), file.Close())
}

func (p *postgres) replace(ctx context.Context, staged string) error {
	file, err := openExisting(staged)
	if err != nil {
		return err
	}
	source := soleUser{conn{pool: file}}
	defer source.close()
	own, err := p.open(ctx, mainTables)
	if err != nil {
		return err
	}
	target := soleUser{conn{pool: own}}
	defer own.Close()
	defer target.conn.close()
	err = source.run(ctx, func(from *Tx) error {
		return target.run(ctx, func(to *Tx) error { return copyTables(from, from, to) })
	})
	if err != nil {
		// Never shown in the console: only the command line gets here.
		return fmt.Errorf("cannot load the backup into PostgreSQL: %w", err)
	}
	return nil
}

// copyTables makes every table of one engine hold the rows of the other's. schema is whichever of
// the two is SQLite.
func copyTables(schema, from, to *Tx) error {
	tables, err := schema.tablesParentsFirst()
	if err != nil {
		return err
	}
	for _, table := range slices.Backward(tables) {
		if err := to.exec("DELETE FROM " + table); err != nil {
			return err
		}
	}
	for _, table := range tables {
		columns, err := all(schema, column[string], `SELECT name FROM pragma_table_info(?)`, table)
		if err != nil {
			return err
		}
		numbered, err := all(schema, column[string], `SELECT max(name) FROM pragma_table_info(?) WHERE pk > 0
			HAVING count(*) = 1 AND max(type) = 'INTEGER'`, table)
		if err == nil {
			err = copyRowsOf(table, columns, from, to)
		}
		if err == nil && len(numbered) > 0 {
			err = to.conn.pool.numberOn(to, table, numbered[0])
		}
		if err != nil {
			return model.Problemf("db.in_table", "table %s: %w", table, err)
		}
	}
	return nil
}

func (tx *Tx) tablesParentsFirst() (ordered []string, err error) {
	names, err := all(tx, column[string], `SELECT name FROM sqlite_schema
		WHERE type = 'table' AND name <> 'goose_db_version' AND name NOT GLOB 'sqlite_*'`)
	seen := map[string]bool{}
	var add func(tables []string)
	add = func(tables []string) {
		for _, table := range tables {
			if seen[table] || err != nil {
				continue
			}
			seen[table] = true
			var parents []string
			parents, err = all(tx, column[string], `SELECT "table" FROM pragma_foreign_key_list(?)`, table)
			add(parents)
			ordered = append(ordered, table)
		}
	}
	add(names)
	return ordered, err
}

func copyRowsOf(table string, columns []string, from, to *Tx) error {
	list := strings.Join(columns, ", ")
	tuple := "(?" + strings.Repeat(", ?", len(columns)-1) + ")"
	var batch []any
	var size int
	flush := func() (err error) {
		rows := len(batch) / len(columns)
		if rows > 0 {
			err = to.exec("INSERT INTO "+table+" ("+list+") VALUES "+tuple+strings.Repeat(", "+tuple, rows-1), batch...)
		}
		batch = batch[:0]
		size = 0
		return err
	}
	row := make([]any, len(columns))
	into := make([]any, len(columns))
	for i := range row {
		into[i] = &row[i]
	}
	err := from.each(into, func() error {
		for _, value := range row {
			switch held := value.(type) {
			case string:
				size += len(held)
			case []byte:
				size += len(held)
				if held == nil {
					value = []byte{} // Empty is not NULL.
				}
			}
			batch = append(batch, value)
		}
		if len(batch) < copyRows*len(columns) && size < copyBytes {
			return nil
		}
		return flush()
	}, "SELECT "+list+" FROM "+table)
	if err != nil {
		return err
	}
	return flush()
}
