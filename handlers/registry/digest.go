package registry

import (
	"crypto/sha256"
	"fmt"

	"github.com/catflap/catflap/db/model"
)

// ServerDigest fingerprints all of a server that an apply overwrites.
func ServerDigest(server *model.Server, draft, live []model.Binding) string {
	text := fmt.Appendf(nil, "%q %q %t %t %x %x",
		server.Name, server.Description, server.LogBodies, server.ToolSearch, Fingerprint(draft), Fingerprint(live))
	// A setting that is not used adds nothing, so that the digests of earlier applies still match.
	if server.Instructions != "" {
		text = fmt.Appendf(text, " %q", server.Instructions)
	}
	if server.ResultBudget != 0 {
		text = fmt.Appendf(text, " %d", server.ResultBudget)
	}
	return fmt.Sprintf("%x", sha256.Sum256(text))
}
