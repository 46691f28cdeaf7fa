servers.tab.size: 大小
size.column: Token 数
size.draft: 草稿
size.empty: 没有已启用的工具
size.instructions: 使用说明
size.lead: 模型在每次对话中都要读一遍工具列表。以上按可使用全部工具的客户端估算，与 OpenAI 的计数通常相差不到 10%，其他模型的计数会有不同。想缩短列表，可以停用工具、改写描述或开启工具搜索。
size.listed: 工具列表
size.live: 线上版本
size.share: 占比
size.tokens: Token
size.tools: 已启用的工具
size.unsearched: 不用工具搜索时
