package agent

import (
	"cmp"
	"context"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/db/search"
	"github.com/catflap/catflap/handlers/op"
)

type AddMemory struct {
	Title         string           `json:"title" jsonschema:"required,minLength=1"`
	Content       string           `json:"content" jsonschema:"required,minLength=1"`
	TargetID      string           `json:"target_id,omitzero" jsonschema:"maxLength=500" doc:"The session, user or group that it is about. Empty applies everywhere."`
	CharacterName string           `json:"character_name,omitzero" jsonschema:"maxLength=500" doc:"The character who remembers it. Empty is all of them."`
	MemType       model.MemoryType `json:"mem_type,omitzero" jsonschema:"enum=long,enum=short,default=long" doc:"Only short memories expire."`
	ExpireDays    *int             `json:"expire_days,omitzero" jsonschema:"minimum=0,maximum=36500,default=7" doc:"Days until a short memory is hidden; 0 is never."`
	Priority      string           `json:"priority,omitzero" jsonschema:"enum=low,enum=normal,enum=high" doc:"Normal when left out. web_build_context includes a high one whatever the message says."`
	Replaces      string           `json:"replaces,omitzero" jsonschema:"pattern=^[a-zA-Z0-9_-]{0\\,128}$" doc:"The id of a memory that this one outdates. It is hidden, and kept as history."`
	MaxSimilar    *int             `json:"max_similar,omitzero" jsonschema:"minimum=0,maximum=20,default=3" doc:"The most similar memories to name. 0 saves a search."`
	Sharing
}

type MemoryAdded struct {
	MemoryRef
	// Similar are the stored memories that the new one may repeat or outdate.
	Similar []SimilarMemory `json:"similar"`
}

type SimilarMemory struct {
	ID        string     `json:"id"`
	Title     string     `json:"title"`
	Preview   string     `json:"preview"`
	UpdatedAt model.Time `json:"updated_at"`
	Private   bool       `json:"private,omitzero"`
}

func (AddMemory) Spec() op.Spec {
	return writes(op.Adds, "web_add_memory",
		"Remember a fact for later conversations. Keep it to one fact, in words that it would be looked up by. "+
			"When a fact has changed, give the old memory's id as replaces. similar lists others on the same subject.")
}

func (in AddMemory) Run(ctx context.Context, _ *Service, r *op.Request) (MemoryAdded, error) {
	if err := filled("title", in.Title); err != nil {
		return MemoryAdded{}, err
	}
	memory := model.Memory{
		Record: model.Record{Namespace: r.Namespace()}, Title: in.Title, Content: in.Content, TargetID: in.TargetID,
		CharacterName: in.CharacterName, Type: in.MemType, ExpireDays: *in.ExpireDays, Priority: in.Priority,
	}
	analyzed := search.Analyze(in.Title, in.Content)
	err := r.Write(ctx, func(tx *db.Tx) (string, error) {
		err := in.save(tx, &memory, analyzed)
		return memory.ID, err
	})
	if err != nil {
		return MemoryAdded{}, err
	}
	return MemoryAdded{MemoryRef{memory.ID}, similarTo(ctx, r, &memory, *in.MaxSimilar)}, nil
}

func (in AddMemory) save(tx *db.Tx, memory *model.Memory, analyzed search.Text) error {
	if in.Replaces == "" {
		return in.creator(tx).SaveAnalyzedMemory(memory, analyzed)
	}
	old, err := tx.Memory(memory.Namespace, in.Replaces)
	if err != nil {
		return err
	}
	if old.ReplacedBy != "" {
		return model.Errorf(model.Conflict, "agent.already_replaced",
			"memory %q was already replaced by %q; replace that one", old.ID, old.ReplacedBy)
	}
	memory.TargetID = cmp.Or(memory.TargetID, old.TargetID)
	memory.CharacterName = cmp.Or(memory.CharacterName, old.CharacterName)
	memory.Priority = cmp.Or(memory.Priority, old.Priority)
	if err := in.creator(tx).SaveAnalyzedMemory(memory, analyzed); err != nil {
		return err
	}
	if memory.Private && !old.Private {
		// Everybody else would lose the fact, and get nothing in its place.
		return model.Invalid("replaces", "agent.replaces_shared",
			"names a shared memory, so the new one must be shared too: add shared: true")
	}
	return tx.ReplaceMemory(&old, memory)
}

// similarTo gives nothing when its search fails. The memory is stored, and an error would have it stored again.
func similarTo(ctx context.Context, r *op.Request, memory *model.Memory, limit int) (similar []SimilarMemory) {
	if limit == 0 {
		return nil
	}
	found, _ := op.Get(ctx, r, func(tx *db.Tx) ([]model.Memory, error) { return tx.SimilarMemories(memory, limit) })
	for _, m := range found {
		similar = append(similar, SimilarMemory{
			m.ID, model.Preview(m.Title, maxTitle), model.Preview(m.Content, db.SearchPreview), m.UpdatedAt, m.Private,
		})
	}
	return similar
}
