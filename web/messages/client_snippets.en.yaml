connect.codex: Codex
connect.codex.hint: Add this to ~/.codex/config.toml.
connect.gemini: Gemini CLI
connect.gemini.hint: Add this to ~/.gemini/settings.json.
me.client.codex: Codex
me.client.codex.hint: Run this in a terminal. It opens the browser for you to sign in.
me.client.gemini: Gemini CLI
me.client.gemini.hint: Add this to ~/.gemini/settings.json, then type /mcp auth in Gemini CLI to sign in.
