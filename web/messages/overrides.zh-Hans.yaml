overrides.as: 新名称
overrides.as.hint: 改名后，拒绝规则和开关仍对该工具生效。
overrides.description: 新描述
overrides.description.hint: 模型读到的是这段文字，而不是工具原有的描述。
overrides.empty: 还没有覆盖规则
overrides.empty.hint: 先试运行一个工具，再勾选结果中模型需要的字段。
overrides.fields: 保留的字段
overrides.fields.hint: 针对 JSON 结果，每行一个；列表会逐项处理。留空则全部保留。
overrides.form_lead: 留空的项保持原样。发布之后客户端才会看到变化。
overrides.keeps: 保留
overrides.lead: 给工具改名、改写描述、固定参数、精简结果。覆盖规则随工具一起发布。
overrides.new: 新建覆盖规则
overrides.pick: 只保留部分字段
overrides.pick_fields: 本次结果的字段
overrides.pick_fields.hint: 勾选模型需要的字段。一个都不选则全部保留。
overrides.pin: 固定参数
overrides.pin.hint: 一个 JSON 对象。这些参数不再出现在 Schema 中，每次调用都会带上。请勿填写机密。
overrides.pins: 固定
overrides.size: "完整 {{.Before}}，保留 {{.After}}（{{.Percent}}%）"
overrides.title: 覆盖规则
overrides.tool: 工具
overrides.tool.hint: 名称、通配符（如 issue*），或 来源/名称。

servers.instructions: 使用说明
servers.instructions.hint: 客户端会把这段话告诉模型。留空则引用各上游自己的说明。
servers.preset: 初始工具
servers.preset.memory: 记忆
servers.preset.memory.hint: 五个精简的工具：记住、回想、遗忘，以及搜索和阅读文档。
servers.preset.none: 暂不添加
servers.preset.none.hint: 下一步再添加 HTTP API、其他 MCP 服务或内置工具。
servers.tab.overrides: 覆盖

welcome.memory: 给智能体添加记忆
overrides.remove_title: 移除“{{.Name}}”的覆盖规则？
overrides.remove_consequence: 工具本身保留。发布之后，此规则设置的名称、描述、固定参数和保留字段不再生效。
