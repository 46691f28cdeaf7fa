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
upstreams.imported: Imported. Nothing is started until you refresh an upstream or publish a server that uses it.
upstreams.is.failing: Failing
upstreams.is.idle: Idle
upstreams.is.running: Running
upstreams.is.starting: Starting
upstreams.json: A client's JSON
upstreams.json.hint: The mcpServers of Claude or Cursor, or the servers of VS Code. Previewing and importing start no program.
upstreams.lead: Other MCP servers. Add one to a server, and its tools, prompts and resources share that server's URL, keys and log.
upstreams.list.prompts: Prompts
upstreams.list.resources: Resources
upstreams.list.tools: Tools
upstreams.listed_at: Lists last changed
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
upstreams.shared: One connection for all clients
upstreams.shared.hint: For a server that cannot run twice. It then cannot ask clients for sampling or input.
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

problem.upstream_args: its args should be a list of texts
problem.upstream_both: it has both a command and a url
problem.upstream_changed: "upstream \"{{.Name}}\" was changed by someone else meanwhile; read it again"
problem.upstream_clash: "the {{.What}} of upstream {{.Loser}} has the same name as in upstream {{.Holder}}"
problem.upstream_clash_own: "the tool {{.Name}} of upstream {{.Loser}} has the same name as in one of the server's own tools"
problem.upstream_clash_tool: "the tool {{.Name}} of upstream {{.Loser}} has the same name as in upstream {{.Holder}}"
problem.upstream_command_denied: only an administrator can import or replace a command
problem.upstream_connects: "connects to {{.URL}}"
problem.upstream_default: "only the client knows {{.Variable}}, so its default is used"
problem.upstream_disabled: it is disabled in the file
problem.upstream_drafted: the upstreams are in its draft; publish that to start them
problem.upstream_edited: it was made or edited in Catflap; force the import to overwrite it
problem.upstream_field: this field is not supported
problem.upstream_live: "the change would hold at once in {{.Servers}}; force the import to make it"
problem.upstream_mask: is masked, and a stored value is kept only while the command, its arguments and its cwd stay the same; enter it again
problem.upstream_needs_prefix: "{{.Reason}}; give the upstream a prefix, or exclude the name"
problem.upstream_no_program: "fork/exec {{.Program}}: no such file or directory"
problem.upstream_no_start: "upstream {{.Name}} could not be started: {{.Reason}}"
problem.upstream_neither: it has no command or url
problem.upstream_none: "{{.File}}: it has no server; each needs a name and a command or url, under \"mcpServers\" or \"servers\""
problem.upstream_not_on_path: "exec: \"{{.Program}}\": executable file not found in {{.Path}}"
problem.upstream_piece: lists a piece that is in none of the arguments
problem.upstream_repeated: an earlier server of this import has the same name
problem.upstream_runs: "will run {{.Command}}"
problem.upstream_shell: its command needs a shell; give the program as command, and each argument in args
problem.upstream_taken: "there is already an upstream named \"{{.Name}}\""
problem.upstream_type: "its type {{.Type}} is not stdio, http or sse"
problem.upstream_url: should be a whole address, as in https://example.com/mcp
problem.upstream_value: "only the client knows {{.Variable}}; edit the upstream to enter the value"
problem.upstream_variable: "only the client knows {{.Variable}}; write the value in its place and import again"
problem.upstream_exited: "upstream {{.Name}} exited ({{.Status}})"
problem.upstream_handshake: "upstream {{.Name}} refused the handshake: {{.Reason}}"
problem.upstream_unreachable: "upstream {{.Name}} could not be reached: {{.Reason}}"
problem.upstream_variable_name: has a name that is empty or holds =, or a NUL character
