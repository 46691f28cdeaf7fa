chats.archive: 归档
chats.archived: 已归档
chats.archived_done: "已归档“{{.Name}}”。"
chats.character: 角色
chats.current: 进行中
chats.delete_consequence: "其中的 {{.Count}} 条消息会一并删除，记忆和已记录的用量会保留。如果只是不想看到它，可以改为归档。"
chats.empty: 还没有会话
chats.empty.hint: 和角色聊天，或让模型使用某个 MCP 服务的工具。智能体创建的会话也会出现在这里。
chats.first_message: 开场白
chats.hits: 匹配的消息
chats.hits.hint: 所有会话（含已归档）中最相关的消息。
chats.last_message: 最后消息
chats.lead: 与角色和智能体的对话，包括通过 MCP 创建的会话。
chats.messages: 消息
chats.mode: 模式
chats.mode.agent: 智能体
chats.mode.agent.hint: 模型还可以调用 MCP 服务的工具。非只读的调用都会等待你的批准。
chats.mode.character: 角色
chats.mode.character.hint: 模型依据角色卡、世界书、记忆和知识来回答。
chats.more: 提示词、称呼和标签
chats.more.hint: 留空的部分使用角色卡的内容。
chats.name_optional: 留空则自动生成
chats.new: 新建会话
chats.no_character: 不使用角色
chats.none_archived: 没有已归档的会话
chats.none_archived.hint: 归档后，会话不再显示在列表中，消息仍会保留。
chats.scenario: 场景
chats.search: 搜索会话和消息
chats.sender_name: 回复方的名字
chats.settings: 设置
chats.show_all: 清除筛选
chats.start: 开始会话
chats.system_prompt: 系统提示词
chats.tags: 标签
chats.tags.hint: 每行一个。
chats.unarchive: 取消归档
chats.unarchived_done: "已取消归档“{{.Name}}”。"
chats.user_name: 你在会话中的名字

chat.approval: "允许在 {{.Server}} 上调用 {{.Tool}} 吗？"
chat.approval.hint: 该工具未标记为只读，可能会修改数据。它将使用以下参数运行：
chat.approval_own: 该工具会使用你自己的账号，能查看此对话的人都会看到它的结果。它将使用以下参数运行：
chat.approve: 批准
chat.arguments: 参数
chat.ask: 请求回复
chat.ask_administrator: 管理员可以添加模型。
chat.back: 返回会话
chat.cause.always_on: 常驻条目
chat.cause.earlier_keyword: 之前的消息含有关键词
chat.cause.high_priority: 高优先级
chat.cause.keyword: 最新消息含有关键词
chat.cause.relevant: 与消息相关
chat.check_models: 检查模型设置
chat.cost: "费用 {{.Cost}}"
chat.cut.failed: 因出错而中断
chat.cut.filtered: 已中断：被服务商的内容过滤拦截。
chat.cut.interrupted: 已中断：生成过程中 Catflap 停止了运行。
chat.cut.out_of_steps: 已中断：一条回复最多 10 步。发送消息即可让它继续。
chat.cut.stopped: 已中断：手动停止。
chat.cut.too_long: 已中断：达到模型的 Token 上限。
chat.decided_by: "由 {{.Name}} 决定。"
chat.decline: 拒绝
chat.delete_message: 删除这条消息？
chat.delete_reply: 它的步骤和来源记录会一并删除。工具调用产生的结果和用量会保留。
chat.edit_message: 编辑消息
chat.empty: 还没有消息
chat.empty_in.agent: 在下方选择一个 MCP 服务的工具，然后提出请求。每个可能修改数据的调用都由你批准。
chat.empty_in.character: 打个招呼吧。Shift+Enter 换行。
chat.failed_over: 备用模型
chat.history: "模型收到了之前的 {{.Count}} 条消息。"
chat.kind.knowledge: 知识
chat.kind.lore: 世界书
chat.kind.memory: 记忆
chat.kind.persona: 人设
chat.latest: 最新消息
chat.message_deleted: 消息已删除。
chat.newer: 较新的消息
chat.no_model: 尚未启用对话模型，消息会被保存，但不会得到回复。
chat.no_reply: 没有收到回复。你的消息已保存。
chat.no_sources: 提示词中没有人设、世界书、记忆或知识。
chat.no_tools: 不使用
chat.offline: 无法连接到会话，或登录已失效。你输入的内容仍在；请重试，或复制后刷新页面。
chat.older: 较早的消息
chat.rate_limited: "接口繁忙，{{.Seconds}} 秒后重试。"
chat.read_only: 你的用户角色只能阅读此会话，不能发送消息。
chat.reasoning: 思考过程
chat.regenerate: 重新生成
chat.result: 结果
chat.role.assistant: 助手
chat.role.system: 系统
chat.role.tool: 工具
chat.role.user: 用户
chat.send: 发送
chat.stop: 停止
chat.text: 内容
chat.tokens: "输入 {{.Input}}，输出 {{.Output}} Token"
chat.tokens_unknown: 未报告 Token 数
chat.tools: 工具
chat.use.approved: 已批准
chat.use.asking: 等待批准
chat.use.declined: 已拒绝
chat.use.done: 完成
chat.use.failed: 失败
chat.use.not_made: 未执行
chat.use.queued: 等待中
chat.use.running: 运行中
chat.use.unknown: 可能已执行
chat.why: 回复依据
chat.write: 输入消息
chat.writing: 正在生成

