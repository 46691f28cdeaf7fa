package apply

import (
	"slices"

	"github.com/catflap/catflap/db/model"
)

// unchosenTool is an operation that this import's filters leave out.
type unchosenTool struct {
	name, originalName string
	excluded           bool
}

// rememberLeftOut reads what earlier imports of the document left out, and adds what this one does.
func (m *merger) rememberLeftOut(from *DocumentTools) error {
	earlier, err := m.tx.LeftOut(m.serverID, m.origin)
	if err != nil {
		return err
	}
	m.leftOut = map[string]model.LeftOut{}
	for _, operation := range earlier {
		m.leftOut[operation.Name] = operation
	}
	for _, tool := range from.unchosen {
		_, isTool := m.at[tool.name]
		before, known := m.leftOut[tool.originalName]
		if isTool || known && (before.Excluded || !tool.excluded) {
			continue
		}
		operation := model.LeftOut{Document: m.origin, Name: tool.originalName, Excluded: tool.excluded}
		if err := m.tx.SaveLeftOut(m.serverID, operation); err != nil {
			return err
		}
	}
	return nil
}

// staysOut reports whether a tool was left out before, and this import does not ask for it. One that was only
// not chosen comes with any filter that matches it; one that was ruled out must be named.
func (m *merger) staysOut(tool *DocumentTool, include []string) (bool, error) {
	before, known := m.leftOut[tool.originalName]
	if !known {
		return false, nil
	}
	_, isTool := m.at[tool.Spec.Name]
	if isTool || slices.Contains(include, tool.Spec.Name) || len(include) > 0 && !before.Excluded {
		return false, m.tx.DeleteLeftOut(m.serverID, before)
	}
	return true, nil
}
