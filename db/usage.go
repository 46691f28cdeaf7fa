package db

import (
	"cmp"

	"github.com/catflap/catflap/db/model"
)

const (
	insertUsage = `INSERT INTO token_usage
		(namespace, user_id, model, day, input_tokens, output_tokens, requests, unknown_requests, cost)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (namespace, model, day, user_id) DO UPDATE SET `
	addedUsage = `input_tokens = token_usage.input_tokens + excluded.input_tokens,
		output_tokens = token_usage.output_tokens + excluded.output_tokens,
		requests = token_usage.requests + excluded.requests,
		unknown_requests = token_usage.unknown_requests + excluded.unknown_requests,
		cost = token_usage.cost + excluded.cost`
	replacedUsage = `input_tokens = excluded.input_tokens, output_tokens = excluded.output_tokens,
		requests = excluded.requests, unknown_requests = excluded.unknown_requests, cost = excluded.cost`
)

// RecordUsage adds to a model's usage on a day: today, when that is empty. userID is the person who used
// it, if any.
func (tx *Tx) RecordUsage(namespace, userID string, u model.DailyUsage) error {
	return tx.writeUsage(insertUsage+addedUsage, namespace, userID, u)
}

// SetUsage replaces a model's usage by nobody on a day, so that importing it twice does not double it.
func (tx *Tx) SetUsage(namespace string, u model.DailyUsage) error {
	return tx.writeUsage(insertUsage+replacedUsage, namespace, "", u)
}

func (tx *Tx) writeUsage(query, namespace, userID string, u model.DailyUsage) error {
	return tx.exec(query, namespace, userID, u.Model, cmp.Or(u.Day, model.Now().Day()),
		u.InputTokens, u.OutputTokens, u.Requests, u.UnknownRequests, u.Cost)
}

// Usage lists usage by day and then by model.
func (tx *Tx) Usage(namespace string, filter model.UsageFilter) ([]model.DailyUsage, error) {
	match := where("namespace = ?", namespace).equal("model", filter.Model).
		and("day >= ? AND day <= ?", filter.FirstDay, cmp.Or(filter.LastDay, "9999-12-31"))
	if filter.UserID != nil {
		match.and("user_id = ?", *filter.UserID)
	}
	return all(tx, func(u *model.DailyUsage) []any {
		return []any{
			&u.Model, &u.Day, &u.InputTokens, &u.OutputTokens, &u.TotalTokens, &u.Requests, &u.UnknownRequests, &u.Cost,
		}
	}, `SELECT model, day, sum(input_tokens), sum(output_tokens), sum(input_tokens + output_tokens), sum(requests),
		sum(unknown_requests), sum(cost) FROM token_usage WHERE `+match.sql+` GROUP BY day, model ORDER BY day, model`,
		match.args...)
}
