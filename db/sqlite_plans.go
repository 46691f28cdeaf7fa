package db

// PlanWatcher, when set before any database opens, is given SQLite's plan for each statement that a
// connection prepares. Tests use it to find statements that read a whole table.
var PlanWatcher func(query string, steps []string)

// reportPlan explains a statement with its real arguments, on which the choice of an index may rest.
func (tx *Tx) reportPlan(query string, args []any) error {
	if _, isSQLite := tx.conn.pool.dialect.(sqliteDialect); !isSQLite || tx.conn.statements[query] != nil {
		return nil
	}
	if err := tx.conn.connect(tx.ctx); err != nil {
		return err
	}
	rows, err := tx.conn.raw.QueryContext(tx.ctx, "EXPLAIN QUERY PLAN "+query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	var steps []string
	for rows.Next() {
		var step string
		if err := rows.Scan(new(int), new(int), new(int), &step); err != nil {
			return err
		}
		steps = append(steps, step)
	}
	PlanWatcher(query, steps)
	return rows.Err()
}
