package db

import (
	"strconv"
	"strings"

	"github.com/catflap/catflap/db/model"
)

// MarkGone sets Gone on the entries whose record has since been deleted, or whose release is no longer kept.
func (tx *Tx) MarkGone(entries []model.AuditEntry) error {
	for i := range entries {
		gone, err := tx.targetGone(&entries[i])
		if err != nil {
			return err
		}
		entries[i].Gone = gone
	}
	return nil
}

func (tx *Tx) targetGone(entry *model.AuditEntry) (bool, error) {
	for table, kind := range auditedTables {
		if kind == entry.Kind {
			id, _, _ := strings.Cut(entry.Subject, "/")
			return tx.lacks(table+` WHERE namespace = ? AND id = ?`, entry.Namespace, id)
		}
	}
	if entry.Chat() != "" {
		return tx.lacks(`sessions WHERE namespace = ? AND id = ?`, entry.Namespace, entry.Chat())
	}
	upstream, byUpstream := strings.CutPrefix(entry.Actor, "upstream:")
	if byUpstream && entry.Door == model.DoorSystem {
		// A later upstream of the same name has none of this one's changes.
		return tx.lacks(`upstreams WHERE namespace = ? AND name = ? AND created_at <= ?`,
			entry.Namespace, upstream, int64(entry.At))
	}
	if entry.Kind == model.AuditSpec {
		version, _ := strconv.Atoi(entry.Change("version").After) // It is 0 where no version was made.
		_, err := tx.ToolSpec(entry.Namespace, entry.Group, entry.Subject, version)
		if model.CodeOf(err) == model.NotFound {
			return true, nil
		}
		return false, err
	}
	release, _ := strconv.Atoi(entry.Change("liveRelease").After) // It is 0 where no release became live.
	if entry.Kind != model.AuditServer || release == 0 {
		return false, nil
	}
	// A later server of the same name has releases of the same numbers.
	return tx.lacks(`releases r JOIN servers s ON s.id = r.server_id
		WHERE s.namespace = ? AND s.unique_key = ? AND r.number = ? AND r.created_at <= ?`,
		entry.Namespace, entry.Subject, release, int64(entry.At))
}

func (tx *Tx) lacks(rows string, args ...any) (bool, error) {
	found, err := one(tx, column[int], `SELECT count(*) FROM `+rows, args...)
	return found == 0, err
}
