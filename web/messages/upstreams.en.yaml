servers.searched: Tool search
servers.tool_search: List only search_tools and call_tool
servers.tool_search.hint: For a server with more tools than a model can read. Clients search for a tool and then call it; keys and switches hold as before.

upstreams.add_variable: Add a variable
upstreams.argument_secrets: Secret parts of the arguments
upstreams.argument_secrets.hint: One on each line. They are stored encrypted, and read as ********.
upstreams.arguments: Arguments
upstreams.arguments.hint: One on each line without quotes, or a JSON array. Anyone who signs in can read those that are not named like secrets, so put secrets in the environment.
upstreams.by_command: By command
upstreams.by_url: By URL
upstreams.clashes: Names clash, so something is left out. Give one side a prefix, or exclude the name.
upstreams.command_locked: Only an administrator can change the command, its environment or its folder.
upstreams.connection_settings: Connections and limits
upstreams.connections: "Connections: {{.Count}}"
upstreams.cwd: Working folder
upstreams.definition: Show the definition
upstreams.delete_consequence: Its secrets and stored lists go with it, and its connections and processes end. An older release that used it will lack its tools.
upstreams.detect: Find out
upstreams.edit_lead: A change holds at once in every server that uses it.
upstreams.empty: No upstreams yet
upstreams.empty.hint: Give another MCP server's URL or command, or paste the JSON that Claude, Cursor or VS Code already has.
upstreams.env: Environment
upstreams.env.hint: Values are stored encrypted and read as ********. Leave that to keep one; a change of program, arguments or folder needs it typed again.
upstreams.failing: It does not answer
upstreams.idle_timeout: End when idle for
upstreams.idle_timeout.hint: Never while its client is connected. The call log shows each ending.
upstreams.imported: Imported. Nothing is started until you refresh an upstream or publish a server that uses it.
upstreams.is.failing: Failing
upstreams.is.idle: Idle
upstreams.is.running: Running
upstreams.is.starting: Starting
upstreams.json: A client's JSON
upstreams.json.hint: The settings of Claude, Cursor, Gemini CLI, VS Code or Zed, or Codex's config.toml. Previewing and importing start no program.
upstreams.lead: Other MCP servers. Add one to a server, and its tools, prompts and resources share that server's URL, keys and log.
upstreams.list.prompts: Prompts
upstreams.list.resources: Resources
upstreams.list.tools: Tools
upstreams.listed_at: Lists last changed
upstreams.max_connections: Most connections
upstreams.max_connections.hint: Each person or key has its own. Left empty, 512 for a command and 4,096 for a URL.
upstreams.max_per_caller: Most for one person or key
upstreams.max_per_caller.hint: Left empty, 16 for a command and 256 for a URL, or half of the total if that is less.
upstreams.more: More options
upstreams.name: Name
upstreams.name.hint: Letters, digits, dots, dashes and underscores. It cannot be changed later.
upstreams.new: New upstream
upstreams.offers_none: It offers none of these
upstreams.offers_none.hint: The list follows when the upstream announces a change.
upstreams.over.http: Streamable HTTP
upstreams.over.sse: SSE (old)
upstreams.paste: Paste JSON
upstreams.program: Program
upstreams.program.hint: It runs on Catflap's machine, as Catflap's user, with no shell. Saving starts it, and waits up to 20 seconds.
upstreams.reached_by: URL or command
upstreams.refresh: Refresh
upstreams.refreshed: "Fetched the lists of {{.Name}}."
upstreams.restart: Restart
upstreams.save: Save and connect
upstreams.search: Search upstreams
upstreams.search_list: Search this list
upstreams.shared: One connection for all callers
upstreams.shared.hint: Callers then see each other's state in it, such as a login. For a server that holds none, or cannot run twice. It cannot ask clients for sampling or input.
upstreams.software: Software
upstreams.stderr: Recent output
upstreams.stderr.hint: Its stderr and log messages on this node, with secrets masked. Only administrators see them.
upstreams.timeout: Time-out
upstreams.timeout.hint: How long a call may go without a reply or progress.
upstreams.transport: Transport
upstreams.unknown: Unknown
upstreams.unlisted: Its lists have not been fetched
upstreams.unlisted.hint: Refresh starts or connects to it, and asks what it offers.
upstreams.url: URL
upstreams.url.hint: Saving connects to it, and waits up to 20 seconds.
upstreams.url_secrets: Secret parts of the URL
upstreams.url_secrets.hint: One on each line, such as a token in the path. Passwords and parameters named like secrets are masked anyway.
upstreams.use: Add it to a server

