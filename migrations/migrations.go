// Package migrations embeds the goose migrations, a folder for each kind of database.
package migrations

import "embed"

// Files holds every folder of migrations.
//
//go:embed */*.sql
var Files embed.FS
