servers.searched: 工具搜索
servers.tool_search: 只列出 search_tools 和 call_tool
servers.tool_search.hint: 适合工具多到模型读不完的服务。客户端先搜索工具再调用；密钥和开关照常生效。

upstreams.add_variable: 添加变量
upstreams.argument_secrets: 参数中的机密部分
upstreams.argument_secrets.hint: 每行一个。它们会加密保存，显示为 ********。
upstreams.arguments: 参数
upstreams.arguments.hint: 每行一个，不加引号；也可以写成 JSON 数组。除名称像机密的参数外，所有登录用户都能看到参数，机密请放在环境变量中。
upstreams.by_command: 通过命令
upstreams.by_url: 通过地址
upstreams.clashes: 名称冲突，部分内容不可用。请为其中一方加上前缀，或排除该名称。
upstreams.command_locked: 只有管理员可以修改命令、环境变量和工作目录。
upstreams.connection_settings: 连接与上限
upstreams.connections: "连接数：{{.Count}}"
upstreams.cwd: 工作目录
upstreams.definition: 查看定义
upstreams.delete_consequence: 它的机密和已保存的列表会一并删除，连接和进程随即结束。用过它的旧版本将不再包含它的工具。
upstreams.detect: 自动检测
upstreams.edit_lead: 修改会立即在所有使用它的服务中生效。
upstreams.empty: 还没有上游服务
upstreams.empty.hint: 填写另一个 MCP 服务的地址或命令，或粘贴 Claude、Cursor、VS Code 中现成的 JSON。
upstreams.env: 环境变量
upstreams.env.hint: 值会加密保存，显示为 ********。保持不变即可沿用；更换程序、参数或工作目录后需要重新输入。
upstreams.failing: 连接失败
upstreams.idle_timeout: 闲置多久后结束连接
upstreams.idle_timeout.hint: 客户端在线时不会结束。每次结束都会记入调用日志。
upstreams.imported: 已导入。在刷新上游服务或发布使用它的服务之前，不会启动任何程序。
upstreams.is.failing: 故障
upstreams.is.idle: 空闲
upstreams.is.running: 运行中
upstreams.is.starting: 启动中
upstreams.json: 客户端的 JSON
upstreams.json.hint: Claude、Cursor、Gemini CLI、VS Code 或 Zed 的设置，或 Codex 的 config.toml。预览和导入都不会启动任何程序。
upstreams.lead: 接入其他 MCP 服务。把它加入你的某个服务后，即可共用该服务的地址、密钥和日志。
upstreams.list.prompts: 提示词
upstreams.list.resources: 资源
upstreams.list.tools: 工具
upstreams.listed_at: 列表更新时间
upstreams.max_connections: 连接总数上限
upstreams.max_connections.hint: 每个用户或密钥各用自己的连接。留空时，命令为 512，URL 为 4,096。
upstreams.max_per_caller: 单个用户或密钥的连接上限
upstreams.max_per_caller.hint: 留空时，命令为 16，URL 为 256，且不超过总数的一半。
upstreams.more: 更多选项
upstreams.name: 名称
upstreams.name.hint: 可用英文字母、数字、点、连字符和下划线，创建后不能修改。
upstreams.new: 新建上游服务
upstreams.offers_none: 它没有提供这类内容
upstreams.offers_none.hint: 上游服务通知变更后，列表会自动更新。
upstreams.over.http: Streamable HTTP
upstreams.over.sse: SSE（旧版）
upstreams.paste: 粘贴 JSON
upstreams.program: 程序
upstreams.program.hint: 在 Catflap 所在的机器上以 Catflap 的用户身份运行，不经过 shell。保存时会启动它，最多等待 20 秒。
upstreams.reached_by: 地址或命令
upstreams.refresh: 刷新
upstreams.refreshed: "已获取 {{.Name}} 的列表。"
upstreams.restart: 重启
upstreams.save: 保存并连接
upstreams.search: 搜索上游服务
upstreams.search_list: 搜索此列表
upstreams.shared: 所有调用方共用一个连接
upstreams.shared.hint: 调用方将能看到彼此留在其中的状态，例如登录。适合不保存状态或不能同时运行多份的服务。此时它无法向客户端请求采样或输入。
upstreams.software: 软件
upstreams.stderr: 最近的输出
upstreams.stderr.hint: 它在此节点上的标准错误输出和日志，机密已遮盖，仅管理员可见。
upstreams.timeout: 超时
upstreams.timeout.hint: 一次调用在没有回复或进度时最多等待多久。
upstreams.transport: 传输方式
upstreams.unknown: 未获取
upstreams.unlisted: 尚未获取列表
upstreams.unlisted.hint: 刷新会连接它（或启动它的命令），并获取它提供的内容。
upstreams.url: 地址
upstreams.url.hint: 保存时会连接它，最多等待 20 秒。
upstreams.url_secrets: 地址中的机密部分
upstreams.url_secrets.hint: 每行一个，例如路径中的令牌。密码和名称像机密的参数总会被遮盖。
upstreams.use: 把它添加到某个服务

