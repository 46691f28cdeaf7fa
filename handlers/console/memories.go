package console

import (
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/web"
)

func memoryInPath(v *visit) agent.MemoryRef { return agent.MemoryRef{MemoryID: v.param("id")} }

func getMemory(v *visit) (model.Memory, error) {
	found, err := do(v, agent.GetMemory{MemoryRef: memoryInPath(v)})
	return found.Memory, err
}

func listMemories(v *visit) error {
	filter := agent.MemoryFilter{
		TargetID:       v.query("target"),
		CharacterName:  v.query("character"),
		MemType:        v.query("type"),
		IncludeExpired: true,
	}
	if v.searchText() == "" {
		list, err := do(v, agent.ListMemories{MemoryFilter: filter, Paging: v.recordsWanted()})
		if err != nil {
			return err
		}
		return v.render(web.MemoriesPage(list.Memories, v.pagingUpTo(list.NextOffset, list.Total), false))
	}
	found, err := bestMemories(v, filter)
	if err != nil {
		return err
	}
	memories, paging := pageOf(v, found)
	return v.render(web.MemoriesPage(memories, paging, len(found) == bestMatches))
}

// bestMemories keeps only the part of each that matched, so that long ones can be gathered from several pages.
func bestMemories(v *visit, filter agent.MemoryFilter) (memories []model.Memory, err error) {
	const listedChars = 2000
	for {
		wanted := agent.Search{Query: v.query("q"), TopK: bestMatches - len(memories)}
		found, err := do(v, agent.SearchMemories{
			Search: wanted, MemoryFilter: filter, IncludeRepeats: true, Offset: len(memories),
		})
		for _, hit := range found.Results {
			hit.Title = strings.Clone(model.Head(hit.Title, listedChars))
			hit.Content = strings.Clone(agent.AroundMatch(wanted.Query, hit.Content, listedChars))
			memories = append(memories, hit.Memory)
		}
		if err != nil || found.NextOffset == 0 {
			return memories, err
		}
	}
}

func createMemory(v *visit) error {
	blank := agent.AddMemory{
		TargetID: v.query("target"), CharacterName: v.query("character"), MemType: model.LongTerm, ExpireDays: new(7),
		Priority: "normal", Replaces: v.query("replaces"),
	}
	if blank.Replaces != "" {
		found, err := do(v, agent.GetMemory{MemoryRef: agent.MemoryRef{MemoryID: blank.Replaces}})
		if err != nil {
			return err
		}
		blank.Title = found.Memory.Title
		blank.Content = found.Memory.Content
		blank.TargetID = found.Memory.TargetID
		blank.CharacterName = found.Memory.CharacterName
		blank.Priority = found.Memory.Priority
	}
	f := web.FormOf(blank)
	_, ok := saveRecord(v, f, agent.AddMemory{Replaces: blank.Replaces, MaxSimilar: new(0)})
	if ok {
		return v.done(web.Memories.Path, "common.created", "Name", f.Get("title"))
	}
	return v.render(web.MemoryFormPage(web.Memories.Creating(v.ctx), f))
}

func editMemory(v *visit, memory model.Memory) error {
	f := recordForm(memory)
	f.Values.Set("mem_type", string(memory.Type))
	_, ok := saveRecord(v, f, agent.UpdateMemory{MemoryRef: memoryInPath(v)})
	if ok {
		return v.done(web.Memories.At(memory.ID), "common.saved", "Name", f.Get("title"))
	}
	return v.render(web.MemoryFormPage(web.Memories.Editing(memory.ID, memory.Title), f))
}

func deleteMemory(v *visit, memory model.Memory) error {
	return deleteRecord(
		v,
		agent.DeleteMemory{MemoryRef: memoryInPath(v)},
		memory.Title,
		web.T(v.ctx, "memories.loss"),
		web.Memories.Path,
	)
}

func showMemory(v *visit, memory model.Memory) error {
	return v.render(web.MemoryPage(memory))
}
