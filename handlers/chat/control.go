package chat

import (
	"context"
	"math"
	"time"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/op"
)

type Stop struct{ agent.MessageRef }

func (Stop) Spec() op.Spec {
	return personOnlySpec(op.Updates, "chat_stop", "Stop a reply. What has arrived stays, marked as cut short.")
}

func (in Stop) Run(ctx context.Context, s *Service, r *op.Request) (Written, error) {
	if err := requirePerson(r); err != nil {
		return Written{}, err
	}
	err := r.Write(ctx, func(tx *db.Tx) (string, error) {
		session, turn, err := readTurn(tx, r.Namespace(), in.MessageRef)
		if err != nil || !turn.Is(model.ReplyWriting, model.ReplyAsking) {
			return op.Unchanged, err
		}
		turn.Reply.Stopping = true
		if turn.Is(model.ReplyAsking) {
			turn.Reply.State = model.ReplyStopped
		}
		return in.MessageID + " in " + in.SessionID, tx.SaveReply(&session, &turn)
	})
	if err != nil {
		return Written{}, err
	}
	w := s.writerOf(in.MessageID)
	if w != nil && w.namespace == r.Namespace() {
		w.cancel(errStopped)
	}
	turn, err := s.watch(ctx, r, in.MessageRef, math.MaxInt64, time.After(abandonedAfter))
	return Written{Turn: turn}, err
}

type Decide struct {
	agent.MessageRef
	CallID  string `json:"call_id" jsonschema:"required,minLength=1,maxLength=128" doc:"The id of the call that is asking."`
	Approve bool   `json:"approve" jsonschema:"required"`
	Detach  bool   `json:"-"`
}

func (Decide) Spec() op.Spec {
	return personOnlySpec(
		op.Updates,
		"chat_decide",
		"Approve or decline the call that a reply waits on. The reply goes on with your rights.",
	)
}

func (in Decide) Run(ctx context.Context, s *Service, r *op.Request) (Written, error) {
	if err := requirePerson(r); err != nil {
		return Written{}, err
	}
	var session model.Session
	var turn model.Turn
	readAsking := func(tx *db.Tx) (err error) {
		session, turn, err = readTurn(tx, r.Namespace(), in.MessageRef)
		if err != nil {
			return err
		}
		if !turn.Is(model.ReplyAsking) || turn.Reply.NextUse().ID != in.CallID {
			return model.Errorf(model.Conflict, "chat.decided", "this call is no longer waiting for a decision")
		}
		return nil
	}
	if err := r.Read(ctx, readAsking); err != nil {
		return Written{}, err
	}
	tools, err := s.openTools(ctx, r.Caller, turn.Reply.Server)
	if err != nil {
		return Written{}, err
	}
	err = r.Write(ctx, func(tx *db.Tx) (string, error) {
		if err := readAsking(tx); err != nil { // Of two people who decide at once, one wins.
			return "", err
		}
		use := turn.Reply.NextUse()
		use.State = model.UseDeclined
		use.DecidedBy = r.Caller.Actor
		if in.Approve {
			use.State = model.UseApproved
		}
		turn.Reply.State = model.ReplyWriting
		turn.Reply.AliveAt = model.Now()
		turn.Reply.Version++
		return use.Tool + " " + string(use.State) + " in " + in.SessionID, tx.SaveReply(&session, &turn)
	})
	if err != nil {
		return Written{}, err
	}
	return s.launch(ctx, r, in.SessionID, turn, tools, in.Detach)
}
