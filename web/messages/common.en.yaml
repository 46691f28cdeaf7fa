common.actions: Actions
common.back: Back
common.cancel: Cancel
common.clear_search: Clear the search
common.copy: Copy
common.create: Create
common.created: "Created {{.Name}}."
common.created_at: Created
common.delete: Delete
common.delete_title: "Delete \"{{.Name}}\"?"
common.deleted: "Deleted {{.Name}}."
common.description: Description
common.edit: Edit
common.item_problem: "Item {{.Number}} {{.Problem}}"
common.name: Name
common.never: Never
common.never_expires: Never
common.next: Next
common.no_match: Nothing matches
common.no_match.hint: Try fewer words, or check the spelling.
common.no_undo: This cannot be undone.
common.nothing_here: Nothing on this page
common.offline: Catflap could not be reached. What you typed is still here; try again.
common.page_of: "Page {{.Page}} of {{.Pages}} · {{.Total}} in all"
common.pages: Pages
common.previous: Previous
common.save: Save
common.saved: "Saved {{.Name}}."
common.state: State
common.unfilter: Remove this filter
common.updated_at: Updated

error.forbidden: This door is closed
error.go_back: Go back
error.internal: Something went wrong
error.not_found: Nothing here but the cat
error.refused: That did not work

nav.activity: Activity
nav.agent: Agent
nav.audit: Audit trail
nav.backups: Backups
nav.calls: Call log
nav.characters: Characters
nav.chats: Chats
nav.gateway: Gateway
nav.import: Import
nav.knowledge: Knowledge
nav.language: Language
nav.memories: Memories
nav.menu: Menu
nav.models: Models
nav.namespace: Namespace
nav.namespaces: Namespaces
nav.overview: Overview
nav.playground: Playground
nav.servers: Servers
nav.skip: Skip to the content
nav.system: System
nav.theme: Theme
nav.tool_specs: Tool specs
nav.upstreams: Upstreams
nav.usage: Usage
nav.users: Users
nav.world_books: World books

theme.dark: Dark
theme.light: Light
theme.system: Follow the system

