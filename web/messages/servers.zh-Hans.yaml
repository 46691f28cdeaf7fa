gateway.no: 否
gateway.yes: 是
gateway.in_use: 仍在使用中
gateway.in_use.hint: 请先把它从以下服务中移除并发布。
gateway.unused: 未被使用
gateway.used_by: 使用方
gateway.open_newer: 在新标签页中查看最新版本
gateway.search_tools: 搜索工具
gateway.tool_count: "{{.Count}} 个工具"

servers.change_key: 地址标识
servers.change_key.hint: 修改后 MCP 地址随之改变，旧地址立即失效。
servers.confirm: 需要确认
servers.delete: 删除此服务
servers.delete.hint: 其发布版本和密钥会一并删除，工具定义和智能体数据保留。
servers.delete_consequence: "{{.URL}} 将立即失效。草稿、{{.Count}} 个发布版本和全部密钥会一并删除；工具定义和智能体数据保留。"
servers.empty: 此命名空间还没有服务
servers.empty.hint: 创建一个服务，智能体就能通过一个地址使用其中的所有工具。
servers.enabled: 启用
servers.key: 地址标识
servers.key.hint: MCP 地址的最后一段，可用英文字母、数字、点、连字符和下划线。
servers.lead: 一个服务就是一个 MCP 地址及其背后的工具。把地址和密钥交给智能体即可使用。
servers.log_bodies: 在调用日志中保留参数和结果
servers.log_bodies.hint: 保留后可以重放调用。名称像机密的字段会被遮盖，其他个人数据会被保留。
servers.new: 新建服务
servers.new_lead: 先起个名字，随后添加工具和密钥。
servers.no_switches: 还没有已上线的工具
servers.no_switches.hint: 工具发布后即可在这里开关。
servers.open_tools: 管理工具
servers.release: 发布版本
servers.release_number: "版本 {{.Number}}"
servers.scope: 所需权限
servers.search: 搜索服务
servers.switches_lead: "开关立即生效，不受回滚影响。需要确认的工具只有带上 confirm: true 才会执行。"
servers.tab.changes: 变更
servers.tab.connect: 接入
servers.tab.keys: 密钥
servers.tab.releases: 发布历史
servers.tab.settings: 设置
servers.tab.switches: 开关
servers.tab.tools: 工具
servers.tool: 工具
servers.tools: 工具
servers.unpublished: 有未发布的变更
servers.url: MCP 地址

draft.add: 加入草稿
draft.add_builtin: 内置工具
draft.exclude: 排除
draft.exclude.hint: 每行一个名称或通配符。
draft.import_openapi: 导入 OpenAPI
draft.include: 仅包含
draft.include.hint: 每行一个名称或通配符。留空表示全部。
draft.no_upstream: 没有可添加的上游服务
draft.no_upstream.hint: 上游服务是另一个 MCP 服务。请先新建一个；已有的都已加入此草稿。
draft.prefix: 前缀
draft.prefix.hint: 加在每个名称之前，避免重名。
draft.upstream: 上游服务
draft.upstream_lead: 转发另一个 MCP 服务的工具、提示词和资源。
draft.add_http: 添加 HTTP 工具
draft.builtin: 内置
draft.builtin_lead: 按通配符选择 Catflap 自带的操作。密钥只能看到其权限允许的那些。
draft.choose: 选择
draft.empty: 还没有工具
draft.empty.hint: 先加入草稿并在调试台试用；发布之前客户端看不到。
draft.glob: 通配符
draft.glob.hint: web_* 是智能体的持久数据，registry_* 用于管理 Catflap。* 匹配任意文本，? 匹配单个字符。
draft.name_used: 已有同名工具
draft.newer: "有新版 v{{.Version}}"
draft.pick_lead: 选择模型看到的工具定义，或新建一个；下一步配置 HTTP 请求。
draft.remove: 移除
draft.remove_consequence: 它会连同路由和机密一起从草稿中移除。发布之前客户端仍可使用，工具定义也会保留。
draft.remove_title: "移除“{{.Name}}”？"
draft.removed: "已从草稿中移除“{{.Name}}”。"
draft.saved: "{{.Name}} 已存入草稿，发布后对客户端生效。"
draft.target: 目标
draft.warnings: 以下问题需要处理

releases.added: 新增
releases.at: 发布时间
releases.by: 发布者
releases.changed: 已修改
releases.discard: 放弃草稿
releases.discard_consequence: "{{.Count}} 项未发布的变更将丢失，草稿恢复为版本 {{.Number}}。"
releases.discarded: 草稿已恢复为线上版本。
releases.draft: 草稿
releases.is_live: "线上版本 {{.Number}}"
releases.lead: 保留最近十个版本，任何一个都可以重新上线。
releases.live: 已上线
releases.make_live: 重新上线
releases.no_changes: 没有待发布的变更
releases.no_changes.hint: 草稿与线上版本一致。
releases.note: 说明
releases.note_example: 本次改了什么（会记入发布历史）
releases.now_live: "版本 {{.Number}} 已上线，并已通知在线的客户端。"
releases.publish: "发布 {{.Count}} 项变更"
releases.removed: 已移除
releases.review: 查看并发布
releases.roll_back: 回滚
releases.rollback_lead: 以下变更会立即对客户端生效；草稿、密钥和开关保持不变。此版本所需的工具定义如已删除，将被恢复。
releases.rollback_title: "将版本 {{.Number}} 上线？"
releases.same_entries: 没有新增、修改或移除任何工具，最多只是顺序不同。
releases.secrets_differ: 机密有变化

keys.applied: 来自配置文件
keys.copied: 我已复制
keys.created: "密钥“{{.Name}}”已创建"
keys.edit_lead: 修改立即生效，密钥本身不变。
keys.empty: 还没有密钥
keys.empty.hint: 客户端需要密钥才能使用此服务，建议每个客户端各用一个。
keys.expired: 已过期
keys.expires: 过期时间
keys.expires.hint: 于当天 UTC 零点过期；留空则永不过期。
keys.last_used: 最近使用
keys.lead: 密钥只保存哈希值；修改立即生效，不受回滚影响。
keys.limits: 限制
keys.limits.hint: 工具、有效期和频率
keys.name: 名称
keys.name.hint: 谁在使用它；调用日志会显示此名称。
keys.new: 新建密钥
keys.only: "工具：{{.Tools}}"
keys.per_minute: "每分钟 {{.Rate}} 次"
keys.rate: 每分钟调用次数
keys.rate.hint: 留空则不限制。
keys.read_only: 仅限只读工具
keys.read_only.hint: 未标注为只读的工具一律拒绝。
keys.revoke: 吊销
keys.revoke_consequence: 使用它的客户端会立即被拒绝，已打开的连接也会断开；调用日志保留。
keys.revoke_title: "吊销“{{.Name}}”？"
keys.revoked: 已吊销
keys.scope.admin: 命名空间内的一切，包括密钥和模型
keys.scope.registry.read: 读取服务、工具定义和指标
keys.scope.registry.write: 还可以编辑和发布
keys.scope.tools.call: 调用 HTTP 工具和上游工具
keys.scope.web.read: 读取智能体数据
keys.scope.web.write: 读写智能体数据
keys.scopes: 权限
keys.shown_once: 请现在复制此密钥。它只显示这一次，之后无法找回。
keys.tools: 工具
keys.tools.hint: 每行一个名称或通配符。以 ! 开头的表示禁止，且禁止优先。留空表示全部工具。
keys.was_revoked: "已吊销“{{.Name}}”。"

connect.claude: Claude Code
connect.claude.hint: 在终端中运行。
connect.curl: curl
connect.curl.hint: 无需先握手。
connect.cursor: Cursor
connect.cursor.hint: 添加到 ~/.cursor/mcp.json。
connect.lead: 请把 YOUR_KEY 换成密钥。新建密钥时会给出已填好的配置。访问规则允许的用户无需密钥，只要地址即可。
connect.stdio: Claude Desktop · stdio
connect.stdio.hint: 适用于与 Catflap 数据在同一台机器上的客户端；Claude Desktop 请添加到 claude_desktop_config.json。无需密钥，拥有全部权限。
connect.title: 接入客户端
connect.url: 仅地址
connect.url.hint: 适用于无法发送请求头的客户端。代理可能会把地址连同密钥写入日志。
connect.vscode: VS Code
connect.vscode.hint: "运行“MCP: Open User Configuration”命令，添加到 mcp.json。"


switches.confirm.false: 无需确认
switches.confirm.true: 需要确认
switches.effect: 效果
switches.enabled.false: 停用
switches.enabled.true: 启用
switches.new: 新建规则
switches.pattern: 通配符
switches.pattern.hint: 工具名称、delete_* 这样的通配符，或“上游/名称”。以后新增的工具同样适用。
switches.remove_title: 删除“{{.Name}}”的规则？
switches.remove_consequence: 它匹配的工具会立即改按其余规则或默认设置执行。
switches.rules: 规则
switches.rules_lead: 后面的规则覆盖前面的。工具的前缀改变后，规则依然有效。
switches.unchanged: 保持不变
