package chat

import (
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
)

// standingSteps are a reply's steps up to its last approved call that ran. Regenerating cannot undo that call, so the
// next try starts from them: the record stays, and the model is not led to make the call again.
func standingSteps(reply *model.Reply) []model.Step {
	if reply == nil {
		return nil
	}
	steps := reply.Clone().Steps
	for i, step := range slices.Backward(steps) {
		if slices.ContainsFunc(step.Calls, ranOnApproval) {
			steps[i].Calls = slices.DeleteFunc(step.Calls, neverRan)
			return steps[:i+1]
		}
	}
	return nil
}

func neverRan(use model.ToolUse) bool {
	return use.State == model.UseQueued || use.State == model.UseAsking || use.State == model.UseApproved
}

func ranOnApproval(use model.ToolUse) bool {
	return use.DecidedBy != "" && use.State != model.UseDeclined && !neverRan(use)
}

// dropEarlierTries deletes what a try has replaced, once the model has finished it. A try that ended at the limit on
// tokens replaces only those that were cut short too.
func dropEarlierTries(tx *db.Tx, session *model.Session, turn *model.Turn) error {
	if !turn.Is(model.ReplyDone, model.ReplyTooLong) || isEmpty(turn) {
		return nil
	}
	var kept []string
	for _, id := range turn.Reply.Replaces {
		old, err := tx.Turn(session, id)
		switch {
		case model.CodeOf(err) == model.NotFound:
		case err != nil:
			return err
		case turn.Is(model.ReplyTooLong) && (old.Reply == nil || old.Is(model.ReplyDone)):
			kept = append(kept, id)
		default:
			if err := tx.DeleteMessage(session, &old.Message); err != nil {
				return err
			}
		}
	}
	turn.Reply.Replaces = kept
	return nil
}

// withoutEarlierTries leaves, of the tries at one reply, the last that came to anything.
func withoutEarlierTries(turns []model.Turn) []model.Turn {
	var replaced []string
	for _, turn := range turns {
		if turn.Reply != nil && !isEmpty(&turn) {
			replaced = append(replaced, turn.Reply.Replaces...)
		}
	}
	return slices.DeleteFunc(turns, func(turn model.Turn) bool { return slices.Contains(replaced, turn.ID) })
}
