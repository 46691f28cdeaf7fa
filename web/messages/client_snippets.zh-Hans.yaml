connect.codex: Codex
connect.codex.hint: 添加到 ~/.codex/config.toml。
connect.gemini: Gemini CLI
connect.gemini.hint: 添加到 ~/.gemini/settings.json。
me.client.codex: Codex
me.client.codex.hint: 在终端中运行，它会打开浏览器让你登录。
me.client.gemini: Gemini CLI
me.client.gemini.hint: 添加到 ~/.gemini/settings.json，然后在 Gemini CLI 中输入 /mcp auth 登录。
