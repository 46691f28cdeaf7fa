package db

import (
	"context"
	"strconv"

	"github.com/catflap/catflap/db/model"
)

const (
	selectCall = `SELECT c.id, at, namespace, server, tool, actor, user_id, door, outcome, micros,
		coalesce(message, ''), coalesce(reason, 'null'), coalesce(arguments, '') <> ''`
	// isToolCall is model.Call.IsToolCall.
	isToolCall = `(server <> '' AND tool <> '' AND door <> '` + string(model.DoorSystem) + `')`
	fromCall   = ` FROM calls c JOIN call_kinds k ON k.id = c.kind LEFT JOIN call_details d ON d.id = c.id WHERE c.id = ?`
)

func callFields(c *model.Call) []any {
	return []any{
		&c.ID, &c.At, &c.Namespace, &c.Server, &c.Tool, &c.Actor, &c.UserID, &c.Door, &c.Outcome, &c.Micros,
		&c.Message, asJSON(&c.Reason), &c.HasArguments,
	}
}

func callQuery(namespace string, filter model.CallFilter) logQuery {
	kinds := where("namespace = ?", namespace)
	if filter.EveryServer {
		kinds = where("server <> ''")
	}
	kinds.origin(filter.LogFilter).equal("tool", filter.Tool).without("tool", filter.Hidden)
	if filter.Outcome == model.AnyFailure {
		kinds.and("outcome <> ?", string(model.OutcomeOK))
	} else {
		kinds.equal("outcome", string(filter.Outcome))
	}
	switch filter.Kind {
	case model.ToolCalls:
		kinds.and(isToolCall)
		if filter.Tool != "" && filter.Outcome != model.UnknownTool {
			// A name that the server did not know was no call of that tool, and is charted apart.
			kinds.and("outcome <> ?", string(model.UnknownTool))
		}
	case model.OtherCalls:
		kinds.and("NOT " + isToolCall)
	}
	// Through the index SQLite reads at most a page of each kind, however rare the matches are.
	return newLogQuery("calls INDEXED BY calls_by_kind",
		where("kind IN (SELECT id FROM call_kinds WHERE "+kinds.sql+")", kinds.args...).during(filter.Period))
}

// boundedCallQuery is callQuery, kept to the ids that its period can have.
func (tx *Tx) boundedCallQuery(namespace string, filter model.CallFilter) (logQuery, error) {
	query := callQuery(namespace, filter)
	if filter.Since != 0 {
		first, err := tx.firstCallSince(filter.Since)
		if err != nil {
			return query, err
		}
		query.above = first - 1
	}
	if filter.Until != 0 {
		last, err := tx.lastCallUntil(filter.Until)
		if err != nil {
			return query, err
		}
		query.below = last + 1
	}
	return query, nil
}

// Calls returns a page of a namespace's calls, newest first and without their bodies.
func (l *CallLog) Calls(
	ctx context.Context, namespace string, filter model.CallFilter, cursor model.Cursor,
) (calls []model.Call, around model.Neighbours, err error) {
	err = l.read(ctx, func(tx *Tx) error {
		query, err := tx.boundedCallQuery(namespace, filter)
		if err != nil {
			return err
		}
		calls, around, err = logPage(tx, query, cursor, callFields, selectCall+fromCall)
		return err
	})
	return calls, around, err
}

// Call returns one call of a namespace, with its bodies.
func (l *CallLog) Call(ctx context.Context, namespace string, id int64) (call model.Call, err error) {
	err = l.read(ctx, func(tx *Tx) error {
		call, err = one(tx, func(c *model.Call) []any { return append(callFields(c), &c.Arguments, &c.Result) },
			selectCall+`, coalesce(arguments, ''), coalesce(result, '')`+fromCall+` AND namespace = ?`, id, namespace)
		return err
	})
	return call, orMissing(err, model.Kind("call"), strconv.FormatInt(id, 10))
}
