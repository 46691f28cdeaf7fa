records.another: 再添加一条
records.best_only: "这里只列出最相关的 {{.Number}} 条。补充关键词可以找到其他结果。"
records.content: 内容
records.disabled: 已停用
records.export: 导出
records.id: ID
records.items_hint: 每框一条，清空即删除。
records.show_all: 查看全部
records.tag: 标签
records.tags: 标签
records.tags.hint: 每行一个。
records.title: 标题

characters.basic_info: 基本信息
characters.blank: 这张角色卡目前只有名字。
characters.books: 世界书
characters.change_picture: 更换头像
characters.chat_count: "{{.Count}} 个会话"
characters.description: 描述
characters.description.hint: "在此处及以下各项中，{{`{{char}}`}} 和 {{`{{user}}`}} 分别代表角色和用户的名字。"
characters.empty: 还没有角色
characters.empty.hint: 新建一个角色，或导入 SillyTavern 角色卡（PNG、JSON、CHARX）或 NekoBot 数据目录。
characters.example_dialogue: 示例对话
characters.export_json: JSON 角色卡
characters.export_png: PNG 角色卡
characters.first_message: 开场白
characters.first_message.hint: 角色在会话中说的第一句话。
characters.greetings: 备选开场白
characters.greetings.hint: 每框一条，清空即删除。
characters.instructions: 指令
characters.instructions.hint: 系统提示词、规则和示例
characters.lead: 智能体可以扮演的人设，会话和世界书都可以绑定到角色。
characters.loss: 角色卡及其头像将被删除，记在它名下的记忆会保留。
characters.loss_books: "{{.Count}} 本世界书继续用于其他角色。"
characters.loss_chats: "它的 {{.Count}} 个会话会保留，但不再绑定角色。"
characters.loss_sole_books: "{{.Count}} 本世界书没有其他角色，将被停用，以免对所有会话生效。"
characters.new: 新建角色
characters.nickname: 昵称
characters.nickname.hint: 在提示词中代替名称。
characters.no_books: 还没有绑定到此角色的世界书。
characters.personality: 性格
characters.picture: 头像
characters.picture.hint: PNG、JPEG、GIF 或 WebP，最大 8 MiB。
characters.picture_removed: 已移除头像。
characters.post_history: 历史后指令
characters.post_history.hint: 放在会话历史之后。
characters.remove_picture: 移除头像
characters.response_format: 回复格式
characters.rules: 规则
characters.rules.hint: 每行一条，规则中可以有逗号。
characters.scenario: 场景
characters.search: 按名称搜索
characters.start_chat: 开始会话
characters.system_prompt: 系统提示词

books.active_count: "激活 {{.Count}} 个条目"
books.applies_to: 适用范围
books.blocked_count: "{{.Count}} 个条目未能激活"
books.cause.always_on: 此条目常驻。
books.cause.bad_pattern: 有关键词是无法解析的正则表达式。
books.cause.chance: "命中时有 {{.Chance}}% 的概率激活，这句话没有抽中。"
books.cause.disabled: 已命中，但条目已停用。
books.cause.keyword: 句子中出现了标出的关键词。
books.cause.missing_keywords: 需要全部关键词，但只出现了标出的部分。
books.cause.secondary_keys: 关键词已命中，但不满足附加条件。
books.character_count: "{{.Count}} 个角色"
books.characters: 角色
books.characters.hint: 一个都不选时，对所有会话生效。
books.empty: 还没有世界书
books.empty.hint: 新建一本，或导入 SillyTavern 世界书、内嵌世界书的角色卡。
books.enabled: 启用
books.enabled.hint: 停用后不会向任何会话添加内容。
books.entries: 条目
books.entry_count: "{{.Count}} 个条目"
books.every_chat: 所有会话
books.is_disabled: 这本世界书已停用，其条目不会进入任何会话。
books.lead: 会话提到关键词时，自动加入提示词的背景设定。
books.loss: "其中的 {{.Count}} 个条目将一并删除，角色和会话不受影响。"
books.loss_empty: 其中没有条目，角色和会话不受影响。
books.new: 新建世界书
books.other_character: 其他角色的 ID
books.other_character.hint: 上面只列出了最新的角色。角色的 ID 见其详情页。
books.search: 按名称搜索
books.try: 试一句话
books.try.hint: 看看它会激活哪些条目，以及原因。会话只发送模型放得下的条目。
books.try_button: 试一试
books.try_example: 用户可能会说的一句话

entries.added: 已添加条目。
entries.after: 人设之后
entries.always_on: 常驻
entries.always_on.hint: 无需关键词，始终激活。
entries.before: 人设之前
entries.book: 世界书
entries.case_sensitive: 区分大小写
entries.content: 内容
entries.content.hint: 条目激活时加入提示词的文字。
entries.empty: 还没有条目
entries.empty.hint: 条目由一段设定和触发它的关键词组成。
entries.enabled: 启用
entries.enabled.hint: 停用的条目会保留，但不会激活。
entries.entry: 条目
entries.keywords: 关键词
entries.keywords.hint: 每行一个，或用逗号、顿号、分号分隔。写成 /pattern/flags 即为正则表达式，其中可以有逗号。
entries.logic: 附加关键词的条件
entries.logic.all: 且全部出现
entries.logic.any: 且出现任一
entries.logic.none: 且均不出现
entries.logic.not_all: 且不全出现
entries.loss: "此条目将从“{{.Name}}”中删除。如果以后还要用，可以改为停用。"
entries.mode: 关键词的条件
entries.mode.all: 全部出现
entries.mode.any: 出现任一
entries.more: 更多条件
entries.more.hint: 附加关键词、优先级、概率和位置
entries.needs.all: 必须全部出现
entries.needs.any: 出现任意一个即可
entries.needs.none: 一个都不能出现
entries.needs.not_all: 不能全部出现
entries.new: 新建条目
entries.no_keywords: 没有关键词
entries.position: 插入位置
entries.priority: 优先级
entries.priority.hint: 篇幅不够时，数值小的优先。
entries.probability: 概率（%）
entries.saved: 已保存条目。
entries.search: 搜索条目
entries.secondary: 附加关键词
entries.secondary.hint: 每行一个，或用逗号、顿号分隔。在关键词命中后检查。
entries.type: 类型
entries.type.event: 事件
entries.type.item: 物品
entries.type.location: 地点
entries.type.lore: 设定
entries.type.npc: 配角
entries.type.rule: 规则
entries.use_regex: 正则表达式
entries.whole_words: 全词匹配

memories.all: 全部
memories.character: 角色
memories.character.hint: 记得这件事的角色名称，留空表示所有角色。
memories.content: 内容
memories.content.hint: 一条只记一件事，尽量写上查找时会用到的词。
memories.days: 有效天数
memories.days.hint: 0 表示永久。修改后从现在起算。
memories.empty: 还没有记忆
memories.empty.hint: 智能体通过 web_add_memory 添加记忆。你也可以手动新建，或从 NekoBot 导入。
memories.expired: 已过期
memories.expires: 过期时间
memories.is_expired: 这条记忆已过期，不会再进入会话。修改有效天数或改为长期即可恢复。
memories.lead: 智能体跨会话记住的事。
memories.loss: 智能体将不再记得这件事，相关会话不受影响。
memories.memory: 记忆
memories.new: 新建记忆
memories.priority: 优先级
memories.priority.high: 高优先级
memories.priority.hint: 高优先级的记忆总会加入提示词。
memories.priority.low: 低优先级
memories.priority.normal: 普通
memories.search: 搜索记忆
memories.target: 对象
memories.target.hint: 会话、用户或群组的 ID，留空表示处处适用。
memories.type: 类型
memories.type.long: 长期
memories.type.short: 短期

knowledge.content: 内容
knowledge.content.hint: 纯文本或 Markdown，最大 8 MiB。长文档无需拆分。
knowledge.empty: 还没有文档
knowledge.empty.hint: 新建一篇，或导入一个包含 Markdown 和文本文件的目录。
knowledge.lead: 智能体可以检索的文档。在这里搜到的段落与智能体搜到的一致。
knowledge.loss: 文档将被删除，之后无法再搜到。其来源文件不受影响。
knowledge.new: 新建文档
knowledge.passage: 命中的段落
knowledge.score: "得分 {{.Score}}"
knowledge.search: 输入关键词或一个问题
knowledge.size: 字数
knowledge.source: 来源
knowledge.source.hint: 文档的出处，例如网址。

