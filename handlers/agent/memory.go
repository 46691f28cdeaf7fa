package agent

import (
	"context"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
)

// MemoryRef names a memory.
type MemoryRef struct {
	MemoryID string `json:"memory_id" jsonschema:"required,pattern=^[a-zA-Z0-9_-]{1\\,128}$"`
}

// MemoryFilter narrows a list or a search.
type MemoryFilter struct {
	TargetID       string `json:"target_id,omitzero" doc:"Only memories of exactly this target."`
	CharacterName  string `json:"character_name,omitzero" doc:"Only memories of exactly this character."`
	MemType        string `json:"mem_type,omitzero" jsonschema:"enum=all,enum=long,enum=short,default=all"`
	IncludeExpired bool   `json:"include_expired,omitzero" doc:"Also those that have expired or been replaced."`
}

func (f MemoryFilter) filter() model.MemoryFilter {
	filter := model.MemoryFilter{
		TargetID: strings.TrimSpace(f.TargetID), CharacterName: strings.TrimSpace(f.CharacterName),
		WithExpired: f.IncludeExpired,
	}
	if f.MemType != "all" {
		filter.Type = model.MemoryType(f.MemType)
	}
	return filter
}

type ListMemories struct {
	MemoryFilter
	Paging
}

type MemoryList struct {
	Page
	Memories []model.Memory `json:"memories"`
}

func (ListMemories) Spec() op.Spec {
	return reads("web_list_memories",
		"List memories in creation order. To find those about something, use web_search_memories.")
}

func (in ListMemories) Run(ctx context.Context, _ *Service, r *op.Request) (MemoryList, error) {
	return op.Get(ctx, r, func(tx *db.Tx) (MemoryList, error) {
		list, total, err := tx.Memories(r.Namespace(), in.filter(), in.listing())
		return MemoryList{pageOf(in.Offset, len(list), total), list}, err
	})
}

type GetMemory struct{ MemoryRef }

type MemoryResult struct {
	Memory model.Memory `json:"memory"`
}

func (GetMemory) Spec() op.Spec { return reads("agent_get_memory", "Get one memory, expired or not.") }

func (in GetMemory) Run(ctx context.Context, _ *Service, r *op.Request) (MemoryResult, error) {
	memory, err := view(ctx, r, (*db.Tx).Memory, in.MemoryID, nil)
	return MemoryResult{memory}, err
}

type UpdateMemory struct {
	MemoryRef
	Title         *string           `json:"title,omitzero" jsonschema:"minLength=1"`
	Content       *string           `json:"content,omitzero" jsonschema:"minLength=1"`
	MemType       *model.MemoryType `json:"mem_type,omitzero" jsonschema:"enum=long,enum=short"`
	TargetID      *string           `json:"target_id,omitzero" jsonschema:"maxLength=500"`
	CharacterName *string           `json:"character_name,omitzero" jsonschema:"maxLength=500"`
	ExpireDays    *int              `json:"expire_days,omitzero" jsonschema:"minimum=0,maximum=36500" doc:"Changing this or mem_type counts the days from now."`
	Priority      *string           `json:"priority,omitzero" jsonschema:"enum=low,enum=normal,enum=high"`
	Restore       bool              `json:"restore,omitzero" doc:"Bring back a memory that was replaced."`
	Sharing
	Edit
}

func (UpdateMemory) Spec() op.Spec {
	return writes(op.Updates, "web_update_memory", "Change a memory."+onlyGiven)
}

func (in UpdateMemory) Run(ctx context.Context, _ *Service, r *op.Request) (MemoryRef, error) {
	_, err := change(ctx, r, (*db.Tx).Memory, in.MemoryID, func(tx *db.Tx, memory *model.Memory) error {
		if err := filledIfGiven("title", in.Title); err != nil {
			return err
		}
		if err := in.begin(model.Kind("memory"), &memory.Record); err != nil {
			return err
		}
		before := *memory
		op.Assign(&memory.Title, in.Title)
		op.Assign(&memory.Content, in.Content)
		op.Assign(&memory.Type, in.MemType)
		op.Assign(&memory.TargetID, in.TargetID)
		op.Assign(&memory.CharacterName, in.CharacterName)
		op.Assign(&memory.ExpireDays, in.ExpireDays)
		op.Assign(&memory.Priority, in.Priority)
		if in.Restore {
			memory.ReplacedBy = ""
		}
		newLife := memory.Type != before.Type || memory.ExpireDays != before.ExpireDays || before.ReplacedBy != ""
		if newLife && memory.ReplacedBy == "" {
			memory.ExpiresAt = memory.UpdatedAt.AddDays(memory.ExpireDays)
		}
		if err := tx.SaveMemory(memory); err != nil || !in.Shared {
			return err
		}
		return tx.ShareMemory(memory)
	})
	return in.MemoryRef, err
}

type DeleteMemory struct{ MemoryRef }

func (DeleteMemory) Spec() op.Spec {
	return writes(op.Deletes, "web_delete_memory", "Delete a memory, for good.")
}

func (in DeleteMemory) Run(ctx context.Context, _ *Service, r *op.Request) (MemoryRef, error) {
	_, err := change(ctx, r, (*db.Tx).Memory, in.MemoryID, (*db.Tx).DeleteMemory)
	return in.MemoryRef, err
}
