route.replaces: This server already has a tool named {{.Name}}, from the group {{.Group}}. Saving this route replaces that tool in the draft. To keep both, give this spec another name.
route.replace: Replace the other tool
services.delete_used_by: "These servers call it:"
services.delete_unused: No server's live release or draft calls it.
releases.baseline_dropped: Release {{.Number}}, which this one replaced, is no longer kept. Everything that this one holds is shown as added.
draft.upstream_deleted: This upstream has been deleted
draft.upstream_deleted.hint: Its tools come back when an upstream of the same name is added.
