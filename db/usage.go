package db

import (
	"cmp"

	"github.com/catflap/catflap/db/model"
)

const (
	insertUsage = `INSERT INTO token_usage
		(namespace, model, day, input_tokens, output_tokens, requests, unknown_requests, cost)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (namespace, model, day) DO UPDATE SET `
	addedUsage = `input_tokens = token_usage.input_tokens + excluded.input_tokens,
		output_tokens = token_usage.output_tokens + excluded.output_tokens,
		requests = token_usage.requests + excluded.requests,
		unknown_requests = token_usage.unknown_requests + excluded.unknown_requests,
		cost = token_usage.cost + excluded.cost`
	replacedUsage = `input_tokens = excluded.input_tokens, output_tokens = excluded.output_tokens,
		requests = excluded.requests, unknown_requests = excluded.unknown_requests, cost = excluded.cost`
)

// RecordUsage adds to a model's usage on a day: today, when that is empty.
func (tx *Tx) RecordUsage(namespace string, u model.DailyUsage) error {
	return tx.writeUsage(insertUsage+addedUsage, namespace, u)
}

// SetUsage replaces a model's usage on a day, so that importing it twice does not double it.
func (tx *Tx) SetUsage(namespace string, u model.DailyUsage) error {
	return tx.writeUsage(insertUsage+replacedUsage, namespace, u)
}

func (tx *Tx) writeUsage(query, namespace string, u model.DailyUsage) error {
	return tx.exec(query, namespace, u.Model, cmp.Or(u.Day, model.Now().Day()),
		u.InputTokens, u.OutputTokens, u.Requests, u.UnknownRequests, u.Cost)
}

// Usage lists usage by day and then by model.
func (tx *Tx) Usage(namespace string, filter model.UsageFilter) ([]model.DailyUsage, error) {
	match := where("namespace = ?", namespace).equal("model", filter.Model).
		and("day >= ? AND day <= ?", filter.FirstDay, cmp.Or(filter.LastDay, "9999-12-31"))
	return all(tx, func(u *model.DailyUsage) []any {
		return []any{
			&u.Model, &u.Day, &u.InputTokens, &u.OutputTokens, &u.TotalTokens, &u.Requests, &u.UnknownRequests, &u.Cost,
		}
	}, `SELECT model, day, input_tokens, output_tokens, input_tokens + output_tokens, requests, unknown_requests, cost
		FROM token_usage WHERE `+match.sql+` ORDER BY day, model`, match.args...)
}
