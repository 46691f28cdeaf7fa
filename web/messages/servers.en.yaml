servers.empty: No servers in this namespace
servers.empty.hint: "Describe one in a configuration file, and apply it:"
servers.lead: A server is one MCP URL and the tools behind it. Give its URL and a key to an agent.
servers.release: Release
servers.release_number: "Release {{.Number}}"
servers.search: Search servers
servers.unpublished: Not published
servers.url: MCP URL
servers.tools: Tools
