package apply

import (
	"slices"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
)

// Differences tells what a write has changed so far, field by field. It leaves out what a line of the report says
// well enough: new tool specs, the tools of a new server, and all that goes with a removed one.
func Differences(tx *db.Tx) ([]db.Difference, error) {
	all, err := tx.Differences()
	servers := map[string]model.AuditAction{}
	for _, d := range all {
		if d.Kind == model.AuditServer {
			servers[d.Server] = d.Action
		}
	}
	return slices.DeleteFunc(all, func(d db.Difference) bool {
		isNewSpec := d.Kind == model.AuditSpec && d.Action == model.AuditCreated
		isContent := d.Kind == model.AuditTool || d.Kind == model.AuditOverride || d.Kind == model.AuditServer
		isOfNewServer := servers[d.Server] == model.AuditCreated && isContent
		return isNewSpec || isOfNewServer || servers[d.Server] == model.AuditDeleted
	}), err
}
