package agent

import (
	"context"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// Place says where a person's own things are. They need no right to that namespace to reach them.
type Place struct {
	Namespace string `json:"namespace,omitzero" doc:"A namespace from me_count_private; the default one when left out."`
}

// runOwn runs an operation on nothing but the caller's private memories and chats.
func runOwn[Out any](ctx context.Context, s *Service, r *op.Request, at Place, in op.Input[*Service, Out]) (Out, error) {
	own, err := r.OwnOnly(at.Namespace)
	if err != nil {
		var none Out
		return none, err
	}
	return in.Run(ctx, s, own)
}

func ownSpec(effect op.Effect, name, description string) op.Spec {
	return op.Spec{Name: name, Description: description, Scope: model.Self, Effect: effect}
}

type CountOwn struct{}

func (CountOwn) Spec() op.Spec {
	return ownSpec(op.Reads, "me_count_private", "Count your private memories and chats in each namespace.")
}

func (CountOwn) Run(ctx context.Context, _ *Service, r *op.Request) (out model.PrivateData, err error) {
	user, err := r.User(ctx)
	if err != nil {
		return out, err
	}
	out.Namespaces, err = op.Get(ctx, r, func(tx *db.Tx) ([]model.PrivateHoldings, error) {
		return tx.PrivateHoldings(user.ID)
	})
	return out, err
}

type ListOwnMemories struct {
	Place
	ListMemories
}

func (ListOwnMemories) Spec() op.Spec {
	return ownSpec(op.Reads, "me_list_memories", "List your private memories.")
}

func (in ListOwnMemories) Run(ctx context.Context, s *Service, r *op.Request) (MemoryList, error) {
	return runOwn(ctx, s, r, in.Place, in.ListMemories)
}

type SearchOwnMemories struct {
	Place
	SearchMemories
}

func (SearchOwnMemories) Spec() op.Spec {
	return ownSpec(op.Reads, "me_search_memories", "Search your private memories.")
}

func (in SearchOwnMemories) Run(ctx context.Context, s *Service, r *op.Request) (Results[MemoryHit], error) {
	return runOwn(ctx, s, r, in.Place, in.SearchMemories)
}

type GetOwnMemory struct {
	Place
	GetMemory
}

func (GetOwnMemory) Spec() op.Spec {
	return ownSpec(op.Reads, "me_get_memory", "Get one of your private memories.")
}

func (in GetOwnMemory) Run(ctx context.Context, s *Service, r *op.Request) (MemoryResult, error) {
	return runOwn(ctx, s, r, in.Place, in.GetMemory)
}

type DeleteOwnMemory struct {
	Place
	DeleteMemory
}

func (DeleteOwnMemory) Spec() op.Spec {
	return ownSpec(op.Deletes, "me_delete_memory", "Delete one of your private memories, for good.")
}

func (in DeleteOwnMemory) Run(ctx context.Context, s *Service, r *op.Request) (MemoryRef, error) {
	return runOwn(ctx, s, r, in.Place, in.DeleteMemory)
}

type ListOwnSessions struct {
	Place
	ListSessions
}

func (ListOwnSessions) Spec() op.Spec {
	return ownSpec(op.Reads, "me_list_sessions", "List your private chats.")
}

func (in ListOwnSessions) Run(ctx context.Context, s *Service, r *op.Request) (SessionList, error) {
	return runOwn(ctx, s, r, in.Place, in.ListSessions)
}

type SearchOwnMessages struct {
	Place
	SearchMessages
}

func (SearchOwnMessages) Spec() op.Spec {
	return ownSpec(op.Reads, "me_search_messages", "Search what was said in your private chats.")
}

func (in SearchOwnMessages) Run(ctx context.Context, s *Service, r *op.Request) (Results[MessageHit], error) {
	return runOwn(ctx, s, r, in.Place, in.SearchMessages)
}

type GetOwnSession struct {
	Place
	GetSession
}

func (GetOwnSession) Spec() op.Spec {
	return ownSpec(op.Reads, "me_get_session", "Get one of your private chats.")
}

func (in GetOwnSession) Run(ctx context.Context, s *Service, r *op.Request) (SessionResult, error) {
	return runOwn(ctx, s, r, in.Place, in.GetSession)
}

type GetOwnMessages struct {
	Place
	GetMessages
}

func (GetOwnMessages) Spec() op.Spec {
	return ownSpec(op.Reads, "me_get_messages", "Get the last messages of one of your private chats.")
}

func (in GetOwnMessages) Run(ctx context.Context, s *Service, r *op.Request) (MessageList, error) {
	return runOwn(ctx, s, r, in.Place, in.GetMessages)
}

type DeleteOwnSession struct {
	Place
	DeleteSession
}

func (DeleteOwnSession) Spec() op.Spec {
	return ownSpec(op.Deletes, "me_delete_session", "Delete one of your private chats, for good.")
}

func (in DeleteOwnSession) Run(ctx context.Context, s *Service, r *op.Request) (SessionRef, error) {
	return runOwn(ctx, s, r, in.Place, in.DeleteSession)
}
