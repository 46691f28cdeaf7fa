package db

import "time"

// RateLimit is an allowance that is partly used.
type RateLimit struct {
	ID string
	// FullAt is when it is whole again, in Unix nanoseconds.
	FullAt int64
}

// RateLimits lists the allowances that are not whole at a time.
func (tx *Tx) RateLimits(at time.Time) ([]RateLimit, error) {
	return all(tx, func(l *RateLimit) []any { return []any{&l.ID, &l.FullAt} },
		`SELECT id, full_at FROM rate_limits WHERE full_at > ?`, at.UnixNano())
}

// RateLimitUsed is how long an allowance takes from a time on to be whole again.
func (tx *Tx) RateLimitUsed(id string, at time.Time) (time.Duration, error) {
	fullAt, err := one(tx, column[int64], `SELECT COALESCE(MAX(full_at), 0) FROM rate_limits WHERE id = ?`, id)
	return max(time.Unix(0, fullAt).Sub(at), 0), err
}

// ResetRateLimit makes an allowance whole.
func (tx *Tx) ResetRateLimit(id string) error {
	tx.conn.routine = true
	return tx.exec(`DELETE FROM rate_limits WHERE id = ?`, id)
}

// SpendRateLimit takes from an allowance what was used from a time on, given as the time that it takes to come back.
func (tx *Tx) SpendRateLimit(id string, since time.Time, spent time.Duration) error {
	tx.conn.routine = true
	return tx.exec(`INSERT INTO rate_limits (id, full_at) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET full_at =
		CASE WHEN rate_limits.full_at > ? THEN rate_limits.full_at + ? ELSE excluded.full_at END`,
		id, since.Add(spent).UnixNano(), since.UnixNano(), int64(spent))
}

// ForgetRateLimits removes the allowances that were whole before a time.
func (tx *Tx) ForgetRateLimits(before time.Time) error {
	return tx.exec(`DELETE FROM rate_limits WHERE full_at < ?`, before.UnixNano())
}
