gateway.no: "No"
gateway.yes: "Yes"
gateway.in_use: It is still in use
gateway.in_use.hint: First remove it from these servers, and publish them.
gateway.unused: No server
gateway.used_by: Used by
gateway.open_newer: Open the newer version in another tab
gateway.search_tools: Search tools
gateway.tool_count:
  one: "{{.Count}} tool"
  other: "{{.Count}} tools"

servers.change_key: URL name
servers.change_key.hint: Changing it changes the MCP URL, and the old one stops working at once.
servers.confirm: Needs confirm
servers.delete: Delete this server
servers.delete.hint: Its releases and keys go with it. Tool specs and agent data stay.
servers.delete_consequence:
  one: "{{.URL}} stops working at once. Its draft, its {{.Count}} release and all of its keys go with it. Tool specs and agent data stay."
  other: "{{.URL}} stops working at once. Its draft, its {{.Count}} releases and all of its keys go with it. Tool specs and agent data stay."
servers.empty: No servers in this namespace
servers.empty.hint: A server gives an agent one URL for the tools that you put behind it.
servers.enabled: Enabled
servers.key: URL name
servers.key.hint: "The end of the MCP URL: letters, digits, dots, dashes and underscores."
servers.lead: A server is one MCP URL and the tools behind it. Give its URL and a key to an agent.
servers.log_bodies: Keep arguments and results in the call log
servers.log_bodies.hint: Lets you replay a call. Fields named like secrets are masked; other personal data is kept.
servers.new: New server
servers.new_lead: Name it now. Tools and keys come next.
servers.no_switches: No live tools yet
servers.no_switches.hint: Each tool gets its switches once it is published.
servers.open_tools: Go to its tools
servers.release: Release
servers.release_number: "Release {{.Number}}"
servers.scope: Scope
servers.search: Search servers
servers.switches_lead: "Switches hold at once, and no rollback changes them. A tool that needs confirm runs only with confirm: true."
servers.tab.changes: Changes
servers.tab.connect: Connect
servers.tab.keys: Keys
servers.tab.releases: Releases
servers.tab.settings: Settings
servers.tab.switches: Switches
servers.tab.tools: Tools
servers.tool: Tool
servers.tools: Tools
servers.unpublished: Unpublished changes
servers.url: MCP URL

draft.add: Add to the draft
draft.add_builtin: Built-in tools
draft.exclude: Leave out
draft.exclude.hint: A name or pattern on each line.
draft.import_openapi: Import OpenAPI
draft.include: Only these
draft.include.hint: A name or pattern on each line. All, when blank.
draft.no_upstream: No upstream to add
draft.no_upstream.hint: An upstream is another MCP server. Connect one first; any that exist are in this draft already.
draft.prefix: Prefix
draft.prefix.hint: Put before each name, so that none clash.
draft.upstream: Upstream
draft.upstream_lead: Pass on the tools, prompts and resources of another MCP server.
draft.add_http: Add an HTTP tool
draft.builtin: Built in
draft.builtin_lead: Catflap's own operations, chosen by a pattern. A key sees only those that its scopes allow.
draft.choose: Choose
draft.empty: No tools yet
draft.empty.hint: Add them to the draft and try them in the playground. Clients see nothing until you publish.
draft.glob: Pattern
draft.glob.hint: web_* is the agent's lasting state, and registry_* manages Catflap. * stands for any text, ? for one character.
draft.name_used: Name in use
draft.newer: "v{{.Version}} available"
draft.pick_lead: Choose what the model sees, or write a new spec. The HTTP request comes next.
draft.remove: Remove
draft.remove_consequence: It leaves the draft, with its route and secrets. Clients keep it until you publish, and a tool spec stays.
draft.remove_title: "Remove \"{{.Name}}\"?"
draft.removed: "Removed {{.Name}} from the draft."
draft.saved: "{{.Name}} is in the draft. Clients get the draft when you publish it."
draft.target: Goes to
draft.warnings: These need attention

releases.added: Added
releases.at: Published
releases.by: By
releases.changed: Changed
releases.discard: Discard the draft
releases.discard_consequence:
  one: "{{.Count}} unpublished change is lost, and the draft becomes release {{.Number}} again."
  other: "{{.Count}} unpublished changes are lost, and the draft becomes release {{.Number}} again."
releases.discarded: The draft is the live release again.
releases.draft: Draft
releases.is_live: "Release {{.Number}} is live"
releases.lead: The last ten releases are kept, and any of them can be made live again.
releases.live: Live
releases.make_live: Make live
releases.no_changes: Nothing to publish
releases.no_changes.hint: The draft is the same as the live release.
releases.note: Note
releases.note_example: What changed, for the history
releases.now_live: "Release {{.Number}} is live, and connected clients have been told."
releases.publish:
  one: "Publish {{.Count}} change"
  other: "Publish {{.Count}} changes"
releases.removed: Removed
releases.review: Review and publish
releases.roll_back: Roll back
releases.rollback_lead: Clients see the changes below at once. The draft, keys and switches stay as they are. Any deleted tool spec that this release needs is restored.
releases.rollback_title: "Make release {{.Number}} live?"
releases.same_entries: No tool is added, changed or removed; at most their order differs.
releases.secrets_differ: Secrets differ

keys.applied: From a file
keys.copied: I have copied it
keys.created: "The key \"{{.Name}}\" is ready"
keys.edit_lead: Changes hold at once. The secret stays the same.
keys.empty: No keys yet
keys.empty.hint: A client needs a key to use this server. Give each client its own.
keys.expired: Expired
keys.expires: Expires
keys.expires.hint: At the start of that day in UTC. Never, when blank.
keys.last_used: Last used
keys.lead: Keys are stored as hashes. They change at once, and no rollback touches them.
keys.limits: Limits
keys.limits.hint: Tools, expiry and rate
keys.name: Name
keys.name.hint: Who or what uses it. The call log shows this name.
keys.new: New key
keys.only: "Tools: {{.Tools}}"
keys.per_minute: "{{.Rate}} calls a minute"
keys.rate: Calls a minute
keys.rate.hint: No limit, when blank.
keys.read_only: Read-only tools only
keys.read_only.hint: Refuses every tool that is not annotated read-only.
keys.revoke: Revoke
keys.revoke_consequence: Clients that use it are refused at once, and their open streams end. Its calls stay in the log.
keys.revoke_title: "Revoke \"{{.Name}}\"?"
keys.revoked: Revoked
keys.scope.admin: Everything in the namespace, keys and models included
keys.scope.registry.read: Read servers, tool specs and metrics
keys.scope.registry.write: Also edit and publish them
keys.scope.tools.call: Call HTTP and upstream tools
keys.scope.web.read: Read agent data
keys.scope.web.write: Read and change agent data
keys.scopes: Scopes
keys.shown_once: Copy this key now. It is shown only once, and cannot be recovered.
keys.tools: Tools
keys.tools.hint: A name or pattern on each line. One that starts with ! denies, and a denial wins. Every tool, when blank.
keys.was_revoked: "Revoked {{.Name}}."

connect.claude: Claude Code
connect.claude.hint: Run this in a terminal.
connect.curl: curl
connect.curl.hint: No handshake is needed first.
connect.cursor: Cursor
connect.cursor.hint: Add this to ~/.cursor/mcp.json.
connect.lead: Put a key in place of YOUR_KEY. A new key comes with all of these filled in. People whom an access rule covers need no key, only the URL.
connect.stdio: Claude Desktop · stdio
connect.stdio.hint: For a client on the machine that holds Catflap's data; in Claude Desktop, add it to claude_desktop_config.json. It needs no key, and has every scope.
connect.title: Connect a client
connect.url: URL only
connect.url.hint: For a client that cannot send a header. A proxy may log the key with the URL.
connect.vscode: VS Code
connect.vscode.hint: "Run “MCP: Open User Configuration”, and add this to mcp.json."


switches.confirm.false: Needs no confirm
switches.confirm.true: Needs confirm
switches.effect: Effect
switches.enabled.false: Disabled
switches.enabled.true: Enabled
switches.new: New rule
switches.pattern: Pattern
switches.pattern.hint: A tool's name, a pattern such as delete_*, or UPSTREAM/NAME. It also covers tools that appear later.
switches.remove_title: 'Delete the rule for "{{.Name}}"?'
switches.remove_consequence: The tools that it matches go back at once to what the other rules say, or to their defaults.
switches.rules: Rules
switches.rules_lead: A later rule overrides an earlier one. A rule follows its tools when their prefix changes.
switches.unchanged: Leave as it is
