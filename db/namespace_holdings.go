package db

import "github.com/catflap/catflap/db/model"

// heldTables are those whose rows keep a namespace from being deleted.
var heldTables = []struct{ kind, rows string }{
	{"servers", "servers WHERE"},
	{"toolSpecs", "tool_specs WHERE deleted = 0 AND"},
	{"upstreams", "upstreams WHERE"},
	{"connections", "connections WHERE"},
	{"services", "fixed_services WHERE"},
	{"nacos", "nacos_registries WHERE"},
	{"chats", "sessions WHERE"},
	{"characters", "characters WHERE"},
	{"worldBooks", "world_books WHERE"},
	{"memories", "memories WHERE"},
	{"documents", "documents WHERE"},
	{"models", "ai_models WHERE"},
	{"search", "search_settings WHERE"},
}

// NamespaceHoldings counts what a namespace holds, everyone's private records included.
func (tx *Tx) NamespaceHoldings(name string) (out model.NamespaceHoldings, err error) {
	for _, table := range heldTables {
		count, err := one(tx, column[int], `SELECT count(*) FROM `+table.rows+` namespace = ?`, name)
		if err != nil {
			return out, err
		}
		if count > 0 {
			out.Held = append(out.Held, model.KindCount{Kind: table.kind, Count: count})
		}
	}
	out.UsageDays, err = one(tx, column[int], `SELECT count(DISTINCT day) FROM token_usage WHERE namespace = ?`, name)
	if err != nil {
		return out, err
	}
	out.AuditEntries, err = one(tx, column[int], `SELECT count(*) FROM audit_entries WHERE namespace = ?`, name)
	return out, err
}

// DeletedNamespaces lists the names that have an audit trail and no namespace.
func (tx *Tx) DeletedNamespaces() ([]string, error) {
	// Each step is one seek in an index, however long the trails are.
	return all(tx, column[string], `WITH RECURSIVE audited (name) AS (
			SELECT min(namespace) FROM audit_entries WHERE namespace > ''
			UNION ALL
			SELECT (SELECT min(namespace) FROM audit_entries WHERE namespace > audited.name)
			FROM audited WHERE audited.name IS NOT NULL)
		SELECT name FROM audited
		WHERE name <> ? AND NOT EXISTS (SELECT 1 FROM namespaces n WHERE n.name = audited.name) ORDER BY name`,
		model.HostNamespace)
}
