package web

import (
	"context"
	"strings"

	"github.com/catflap/catflap/db/model"
)

// recordPaths are the lists of an agent's records, under which each has its page.
var recordPaths = map[model.AuditKind]string{
	model.AuditCharacter: "/characters", model.AuditBook: "/world-books", model.AuditChat: "/chats",
	model.AuditMemory: "/memories", model.AuditDocument: "/knowledge",
}

// auditLink leads to the diff of a change or to its record. It has no path where there is neither.
func auditLink(ctx context.Context, entry *model.AuditEntry) Link {
	release := entry.Change("liveRelease")
	version := entry.Change("version").After
	switch {
	case entry.Gone, entry.Action == model.AuditDeleted, strings.Contains(entry.Operation, "_delete_"):
		return Link{}
	case entry.Kind == model.AuditServer && release.After != "":
		path := ServerPath(entry.Subject, "releases", release.After)
		return Link{"audit.see_diff", WithQuery(path, "from", release.Before)}
	case entry.Kind == model.AuditSpec && entry.Action == model.AuditChanged:
		return Link{"audit.see_diff", SpecPath("view", entry.Group, entry.Subject, "version", version)}
	case entry.Door == model.DoorSystem && strings.HasPrefix(entry.Actor, "upstream:"):
		return Link{"audit.see_diff", UpstreamPath(strings.TrimPrefix(entry.Actor, "upstream:"), "changes")}
	case entry.Chat() != "" && May(ctx, model.WebRead):
		return Link{"audit.open", Path("/chats", entry.Chat())}
	case recordPaths[entry.Kind] != "" && May(ctx, model.WebRead):
		id, _, _ := strings.Cut(entry.Subject, "/")
		return Link{"audit.open", Path(recordPaths[entry.Kind], id)}
	default:
		return Link{}
	}
}
