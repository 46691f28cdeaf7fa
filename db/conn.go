package db

import (
	"context"
	"database/sql"
	"fmt"
)

// maxStatements bounds the cache of a connection against queries built from filters.
const maxStatements = 512

// conn is one database connection with its prepared statements. Parsing a statement costs
// more than running most of them, and database/sql's own transactions prepare again each time.
type conn struct {
	pool       *pool
	raw        *sql.Conn
	statements map[string]*sql.Stmt
	// generation is the pool's when raw was made.
	generation int64
	// routine marks the running write as leaving no text to erase, so that an idle server looks for none.
	routine bool
}

func (c *conn) connect(ctx context.Context) (err error) {
	if c.raw == nil {
		c.statements = map[string]*sql.Stmt{}
		c.generation = c.pool.generation.Load()
		c.raw, err = c.pool.Conn(ctx)
	}
	return err
}

func (c *conn) prepare(ctx context.Context, query string) (*sql.Stmt, error) {
	if statement, ok := c.statements[query]; ok {
		return statement, nil
	}
	if err := c.connect(ctx); err != nil {
		return nil, err
	}
	if len(c.statements) >= maxStatements {
		c.forgetStatements()
	}
	statement, err := c.raw.PrepareContext(ctx, c.pool.rewrite(query))
	if err != nil {
		// Never shown in the console: a fault of ours, which goes to the log.
		return nil, fmt.Errorf("%w, in: %.200s", err, query)
	}
	c.statements[query] = statement
	return statement, nil
}

// control runs a transaction statement. These are never interrupted half-way.
func (c *conn) control(query string) error {
	return (&Tx{ctx: context.Background(), conn: c}).exec(query)
}

// rollback ends the transaction. A connection that cannot is replaced at its next use.
func (c *conn) rollback() {
	if c.control("ROLLBACK") != nil {
		c.close()
	}
}

func (c *conn) forgetStatements() {
	for _, statement := range c.statements {
		_ = statement.Close()
	}
	clear(c.statements)
}

func (c *conn) close() {
	if c.raw != nil {
		c.forgetStatements()
		_ = c.raw.Close()
		c.raw = nil
	}
}
