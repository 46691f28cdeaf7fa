playground.absent: Choose a tool
playground.absent.hint: If the one you want is not listed, it may be only in the draft, or only in the release.
playground.all_servers: All servers…
playground.arguments: Arguments as JSON
playground.as_form: Edit as a form
playground.as_json: Edit as JSON
playground.cut: "The first {{.Shown}} of {{.Size}}."
playground.cut_short: The log kept only the start of these arguments. Complete them before you run the call.
playground.default: "Default: {{.Value}}"
playground.disabled: Disabled
playground.empty: No tools to try
playground.empty.hint: Add a tool to this server. Until it is published, you will find it under Draft.
playground.failed: Failed
playground.lead: Call a tool as a client would, with your own role.
playground.masked: "These are the logged call's arguments. The log masked some as ********: type those again."
playground.needs: "Your role lacks {{.Scope}}"
playground.no_content: The reply is empty.
playground.no_result: The result appears here.
playground.not_kept: The log has no arguments for that call. A server keeps them only if its settings say so.
playground.one_per_line: One on each line.
playground.only_json: The form cannot hold these arguments exactly, so they stay as JSON.
playground.real: May change data
playground.replaying: These are the logged call's arguments. Nothing is sent until you run it.
playground.request: Request sent
playground.request.hint: As it left Catflap, with secrets masked.
playground.result: Result
playground.run: Run
playground.succeeded: Succeeded
playground.try: Try in the playground
playground.unset: Not set
playground.wire: MCP result

welcome.call: Call a tool
welcome.call.hint: A server is already running. This call only reads, and takes the same path as an agent's.
welcome.connect: Connect your agent
welcome.connect.hint: Make a key that may call tools and change agent data, and paste one snippet into your client.
welcome.contact: "It works: {{.Name}} called {{.Tool}} in {{.Time}}."
welcome.key_name: Name of the key
welcome.lead: Three steps, and about a minute.
welcome.link: Get started
welcome.make_key: Make the key
welcome.next: Bring your own tools
welcome.next.hint: Any HTTP API, OpenAPI document or other MCP server can stand behind the same URL.
welcome.run: "Call {{.Tool}}"
welcome.title: Your first tool call
welcome.waiting: Waiting for your client's first call…
