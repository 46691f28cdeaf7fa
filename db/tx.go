package db

import (
	"context"
	"database/sql"
	"errors"

	"github.com/catflap/catflap/db/model"
)

// Tx is a transaction. Its methods, a file for each entity, are the only way to the tables.
type Tx struct {
	ctx  context.Context
	conn *conn
	// person, withoutShared and metPrivate concern private memories and chats: see As.
	person                    string
	withoutShared, metPrivate bool
	// journal is nil unless the write is audited.
	journal *journal
}

// fields lists where the columns of a row go, in the order of the SELECT.
type fields[T any] func(*T) []any

func (tx *Tx) exec(query string, args ...any) error {
	_, err := tx.run(query, args)
	return err
}

// prepare returns a statement and its arguments as the engine takes them.
func (tx *Tx) prepare(query string, args []any) (*sql.Stmt, []any, error) {
	args, err := tx.conn.pool.bind(args)
	if err == nil && PlanWatcher != nil {
		err = tx.reportPlan(query, args)
	}
	if err != nil {
		return nil, nil, err
	}
	statement, err := tx.conn.prepare(tx.ctx, query)
	return statement, args, err
}

func (tx *Tx) run(query string, args []any) (sql.Result, error) {
	statement, args, err := tx.prepare(query, args)
	if err != nil {
		return nil, err
	}
	return statement.ExecContext(tx.ctx, args...)
}

// insert runs an INSERT of one row and returns the row's key.
func (tx *Tx) insert(query string, args ...any) (int64, error) {
	return tx.conn.pool.insert(tx, query, args)
}

// change runs a statement and returns how many rows it touched.
func (tx *Tx) change(query string, args ...any) (int64, error) {
	result, err := tx.run(query, args)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// each scans every row into dest and calls visit, which must not use the transaction.
func (tx *Tx) each(dest []any, visit func() error, query string, args ...any) error {
	statement, args, err := tx.prepare(query, args)
	if err != nil {
		return err
	}
	rows, err := statement.QueryContext(tx.ctx, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(dest...); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// all returns every row of a query.
func all[T any](tx *Tx, into fields[T], query string, args ...any) ([]T, error) {
	var list []T
	var row, blank T
	err := tx.each(into(&row), func() error {
		list = append(list, row)
		row = blank
		return nil
	}, query, args...)
	return list, err
}

// one returns the first row of a query, or sql.ErrNoRows.
func one[T any](tx *Tx, into fields[T], query string, args ...any) (row T, err error) {
	statement, args, err := tx.prepare(query, args)
	if err != nil {
		return row, err
	}
	err = statement.QueryRowContext(tx.ctx, args...).Scan(into(&row)...)
	return row, err
}

// column is the fields of a query that selects a single value.
func column[T any](value *T) []any { return []any{value} }

// page returns one window of "SELECT columns from ORDER BY order", and the count without a window.
func page[T any](
	tx *Tx, into fields[T], columns, from, order string, window model.Window, args ...any,
) ([]T, int, error) {
	list, cut, err := windowRows(tx, into, window, "SELECT "+columns+" "+from+" ORDER BY "+order, args...)
	if err != nil {
		return nil, 0, err
	}
	if isLastPage(len(list), cut, window) {
		return list, window.Offset + len(list), nil
	}
	total, err := one(tx, column[int], "SELECT count(*) "+from, args...)
	return list, total, err
}

// pageRows is page for a caller that knows the count.
func pageRows[T any](
	tx *Tx, into fields[T], columns, from, order string, window model.Window, args ...any,
) ([]T, error) {
	list, _, err := windowRows(tx, into, window, "SELECT "+columns+" "+from+" ORDER BY "+order, args...)
	return list, err
}

// orMissing turns "no rows" into not_found.
func orMissing(err error, kind model.Phrase, name string) error {
	if errors.Is(err, sql.ErrNoRows) {
		return model.Missing(kind.Text, name)
	}
	return err
}
