package agent_test

import (
	"fmt"
	"testing"

	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
)

func TestSimilarFindsAnOldMemoryAmongMany(t *testing.T) {
	t.Parallel()
	const deploy = "The team deploys the billing service every Thursday afternoon, after the regression suite has " +
		"passed on staging and the release manager has signed the checklist"
	cases := []struct{ oldTitle, old, newTitle, new string }{
		{"Home", "Lin lives in Berlin", "Home", "Moved to Lisbon in December for a position with an insurance company"},
		{"City", "Ann lives in Berlin", "Move", "Ann now lives in Lisbon"},
		{"Releases", deploy, "Schedule", "Since March: " + deploy + " personally"},
		{"住址", "小林住在柏林", "住址", "十二月搬到了里斯本，在一家保险公司上班"},
		{"过敏", "用户对青霉素和头孢类抗生素过敏，就医时要提前说明", "用药", "用户对青霉素和头孢类抗生素过敏，看病时要提前说明"},
		{"猫", "叫团子", "猫", "已经送人了"},
	}
	app := apptest.Start(t)
	var ids []string
	for _, c := range cases {
		ids = append(ids, apptest.Do(app, agent.AddMemory{Title: c.oldTitle, Content: c.old}).MemoryID)
	}
	// These are enough to move the old ones into a segment.
	for i := range 120 {
		content := fmt.Sprintf("Visitor %d from the insurance company lost a scarf on the bus in December. 用户的邻居在图书馆"+
			"做志愿者，下周一才回来。", i)
		apptest.Do(app, agent.AddMemory{Title: fmt.Sprint("Note ", i), Content: content, MaxSimilar: new(0)})
	}
	for i, c := range cases {
		similar := apptest.Do(app, agent.AddMemory{Title: c.newTitle, Content: c.new}).Similar
		if len(similar) == 0 || similar[0].ID != ids[i] {
			t.Errorf("%q is like %+v, want %q first", c.new, similar, c.old)
		}
	}
}
