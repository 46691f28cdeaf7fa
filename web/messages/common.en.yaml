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
common.name_rule: "should be up to {{.Limit}} of the letters A to Z, digits and _ . -"
common.name_rule_with_start: "should be up to {{.Limit}} of the letters A to Z, digits and _ . -, and not start with . or -"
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

problem.at_least: "should be at least {{.Limit}}"
problem.at_most: "should be at most {{.Limit}}"
problem.backend_answered: "the backend answered {{.Status}}"
problem.backend_unreachable: "the backend at {{.Address}} could not be reached: {{.Reason}}"
problem.control_characters: must not hold line breaks or other control characters
problem.earlier_key: this credential was saved under an earlier secret key; enter it again
problem.empty: must not be empty
problem.form_too_large: "the form is larger than the limit of {{.Limit}} MiB"
problem.internal: internal error; the server's log has the reason
problem.json_character: "invalid character '{{.Character}}' {{.Untranslated}} after offset {{.Offset}}"
problem.json_cut: "unexpected EOF {{.Untranslated}}"
problem.less_than: "should be less than {{.Limit}}"
problem.listed_twice: "{{.Name}} is listed twice"
problem.missing: "{{.Kind}} \"{{.Name}}\" was not found"
problem.more_than: "should be more than {{.Limit}}"
problem.needs_scope: "{{.Name}} needs the {{.Scope}} scope"
problem.negative: must not be negative
problem.no_host: "looking up {{.Host}}: no such host"
problem.no_page: "there is no page at {{.Path}}"
problem.not_json: "is not valid JSON: {{.Reason}}"
problem.not_json_object: should be a JSON object
problem.number: should be a number
problem.one_of: "value must be one of {{.Values}}"
problem.pattern: "should match pattern '{{.Pattern}}'"
problem.refused: "connect: connection refused"
problem.required: is required
problem.role: your role does not allow this; ask an administrator
problem.taken: is already taken
problem.text_too_large: "is longer than the limit of {{.Limit}} MiB"
problem.too_large: "is larger than the limit of {{.Limit}} MiB"
problem.too_long: "should have at most {{.Limit}} characters"
problem.too_short: "should have at least {{.Limit}} characters"
problem.unknown_field: is not a known field
problem.unreadable: "cannot be read: {{.Reason}}"
problem.whole_number: should be a whole number
problem.wrong_format: "should be a valid {{.Format}}"
problem.wrong_type: "should be {{.Wanted}}, not {{.Given}}"
