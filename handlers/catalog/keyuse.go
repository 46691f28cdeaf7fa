package catalog

import (
	"context"
	"time"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
)

// keyUseResolution keeps a busy key to one write a minute.
const keyUseResolution = time.Minute

// recordKeyUse copies each key's last use to the database, away from the path of calls.
func (c *Catalog) recordKeyUse(ctx context.Context) {
	saved := map[string]model.Time{}
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			c.saveKeyUse(ctx, saved, keyUseResolution)
		case <-ctx.Done():
			c.saveKeyUse(context.WithoutCancel(ctx), saved, 0)
			return
		}
	}
}

func (c *Catalog) saveKeyUse(ctx context.Context, saved map[string]model.Time, resolution time.Duration) {
	var due []model.Key
	for _, server := range c.current.Load().byID {
		for _, key := range server.keys {
			usedAt := model.Time(key.usedAt.Load())
			last := saved[key.ID]
			if usedAt > last && model.Now() >= last.Add(resolution) {
				due = append(due, model.Key{ID: key.ID, LastUsedAt: usedAt})
				saved[key.ID] = usedAt
			}
		}
	}
	if len(due) == 0 {
		return
	}
	err := c.store.Write(context.WithoutCancel(ctx), func(tx *db.Tx) error {
		for _, key := range due {
			if err := tx.MarkKeyUsed(key.ID, key.LastUsedAt); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		c.log.Warn("cannot record when keys were last used", "error", err)
	}
}
