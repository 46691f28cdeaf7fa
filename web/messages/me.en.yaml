nav.me: My page
me.client.claude: Claude Code
me.client.claude.hint: Run this, then type /mcp in Claude Code to sign in.
me.client.stdio: Stdio only
me.client.stdio.hint: For a client that can only start a command. It needs Node.js.
me.client.url: Any client
me.client.url.hint: Paste this where your client asks for a remote MCP server or a custom connector.
me.connect: Connect
me.key_limits: More limits
me.key_name: Name
me.key_name.hint: Where you will use it, such as laptop.
me.key_suspended: No access now
me.keys_lead: A personal key acts as you, for a script or a client that cannot sign in. It never does more than you may.
me.lead: What you may use, and what acts in your name.
me.new_key: New personal key
me.newest_calls: Newest
me.no_calls: No calls yet
me.no_calls.hint: The tools that your clients call appear here.
me.no_keys: No personal keys
me.no_keys.hint: You need one only for a script, or a client that cannot sign in.
me.no_servers: No server is open to you yet
me.no_servers.hint: An administrator opens one to you or your group on its Access tab.
me.no_tools: You may call no tool here
me.same_rights: The person's own
me.servers_lead: Give your client a server's URL. It opens the browser, you sign in, and it then acts as you.
me.sign_in: Connect a client
me.sign_in.hint: No key is needed. The client opens the browser, and you sign in.
me.tab.calls: Calls
me.tab.keys: Personal keys
me.tab.password: Password
me.tab.servers: Servers
me.tools: Tools that you may call
me.personal: Personal
me.key_user: Acts as the user
me.key_user.hint: Optional. The key then never does more than that person may, and ends with them.
