package chat

import (
	"sync"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/chatmodel"
)

// quirkBook holds what this node has learned of each model since the model was last saved.
type quirkBook struct {
	mu    sync.Mutex
	pages map[quirkKey]*quirkPage
}

// quirkKey tells requests with tools from others, because some parameters are refused only beside them.
type quirkKey struct {
	namespace, modelID string
	withTools          bool
}

type quirkPage struct {
	saved  model.Record
	quirks chatmodel.Quirks
}

func (b *quirkBook) of(m *model.AIModel, withTools bool) *chatmodel.Quirks {
	b.mu.Lock()
	defer b.mu.Unlock()
	key := quirkKey{m.Namespace, m.ID, withTools}
	page := b.pages[key]
	if page == nil || page.saved.Revision != m.Revision || page.saved.UpdatedAt != m.UpdatedAt {
		page = &quirkPage{saved: m.Record}
		b.pages[key] = page
	}
	return &page.quirks
}
