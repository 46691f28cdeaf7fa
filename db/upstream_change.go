package db

import "github.com/catflap/catflap/db/model"

// keptChanges is the length of an upstream's history. The audit trail has a line for the older ones too.
const keptChanges = 1000

// AddUpstreamChanges extends an upstream's history, and drops its oldest changes.
func (tx *Tx) AddUpstreamChanges(upstreamID string, changes []model.UpstreamChange) error {
	number, err := one(tx, column[int64],
		`SELECT coalesce(max(number), 0) FROM upstream_changes WHERE upstream_id = ?`, upstreamID)
	if err != nil {
		return err
	}
	for i := range changes {
		number++
		err := tx.exec(`INSERT INTO upstream_changes (upstream_id, number, change) VALUES (?, ?, ?)`,
			upstreamID, number, asJSON(&changes[i]))
		if err != nil {
			return err
		}
	}
	return tx.exec(`DELETE FROM upstream_changes WHERE upstream_id = ? AND number <= ?`, upstreamID, number-keptChanges)
}

// UpstreamChanges returns a page of an upstream's history, newest first.
func (tx *Tx) UpstreamChanges(upstreamID string, window model.Window) ([]model.UpstreamChange, int, error) {
	return page(tx, func(c *model.UpstreamChange) []any { return []any{asJSON(c)} }, "change",
		`FROM upstream_changes WHERE upstream_id = ?`, "number DESC", window, upstreamID)
}
