overrides.as: New name
overrides.as.hint: Denials and switches follow the tool to it.
overrides.description: New description
overrides.description.hint: What the model reads in place of the tool's own.
overrides.empty: No overrides
overrides.empty.hint: Run a tool in the playground, and tick the fields of its result that a model needs.
overrides.fields: Fields to keep
overrides.fields.hint: Of a JSON result, one on each line. Lists are walked through. Empty keeps all.
overrides.form_lead: What is left empty stays as it is. Clients see the change once it is published.
overrides.keeps: Keeps
overrides.lead: Rename tools, reword them, pin arguments and cut results. Overrides are published with the tools.
overrides.new: New override
overrides.pick: Keep only some fields
overrides.pick_fields: Fields of this result
overrides.pick_fields.hint: Tick those that a model needs. With none ticked, all are kept.
overrides.pin: Pinned arguments
overrides.pin.hint: A JSON object. They leave the schema and are always sent. Not for secrets.
overrides.pins: Pins
overrides.size: "{{.Before}} whole, {{.After}} kept ({{.Percent}}%)"
overrides.title: Override
overrides.tool: Tool
overrides.tool.hint: A name, a glob such as issue*, or SOURCE/NAME.

servers.instructions: Instructions
servers.instructions.hint: What a client tells its model about this server. When empty, what its upstreams say is quoted.
servers.preset: Start with
servers.preset.memory: Memory
servers.preset.memory.hint: Five small tools to remember, recall and forget, and to search and read documents.
servers.preset.none: No tools
servers.preset.none.hint: Add HTTP APIs, other MCP servers or built-in tools next.
servers.tab.overrides: Overrides

welcome.memory: Give an agent a memory
overrides.remove_title: 'Remove the override of "{{.Name}}"?'
overrides.remove_consequence: The tool stays. Once you publish, it loses the name, description, pins and fields that this override gives it.
