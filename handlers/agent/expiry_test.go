package agent_test

import (
	"testing"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
)

func TestALongMemoryExpiresByDaysOtherThanTheDefault(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	short := new(model.ShortTerm)
	for name, c := range map[string]struct {
		added   agent.AddMemory
		changed agent.UpdateMemory
		days    int
	}{
		"no days":         {},
		"the default":     {added: agent.AddMemory{ExpireDays: new(7)}},
		"days, then edit": {agent.AddMemory{ExpireDays: new(30)}, agent.UpdateMemory{Title: new("b")}, 30},
		"days later":      {changed: agent.UpdateMemory{ExpireDays: new(2)}, days: 2},
		"days taken back": {agent.AddMemory{ExpireDays: new(30)}, agent.UpdateMemory{ExpireDays: new(0)}, 0},
		"made short":      {changed: agent.UpdateMemory{MemType: short}, days: 7},
		"made long": {
			agent.AddMemory{MemType: *short, ExpireDays: new(3)},
			agent.UpdateMemory{MemType: new(model.LongTerm), ExpireDays: new(3)}, 0,
		},
	} {
		c.added.Title = name
		c.added.Content = name
		c.changed.MemoryRef = apptest.Do(app, c.added).MemoryRef
		apptest.Do(app, c.changed)
		memory := apptest.Do(app, agent.GetMemory{MemoryRef: c.changed.MemoryRef}).Memory
		onTime := memory.Expired(model.Now().AddDays(c.days)) && !memory.Expired(model.Now().AddDays(c.days-1))
		if onTime != (c.days > 0) || (c.days == 0 && memory.ExpiresAt != 0) {
			t.Errorf("%s: it expires at %v, want in %d days", name, memory.ExpiresAt.Std(), c.days)
		}
	}
}
