servers.tab.size: Size
size.column: Tokens
size.draft: Draft
size.empty: No enabled tools
size.instructions: Instructions
size.lead: A model reads the list in every conversation. These are estimates for a client that may use every tool, usually within 10% of OpenAI's count; other models count differently. To shorten the list, disable tools, rewrite their descriptions or turn on tool search.
size.listed: Tool list
size.live: Live release
size.share: Share
size.tokens: tokens
size.tools: Enabled tools
size.unsearched: Without tool search
