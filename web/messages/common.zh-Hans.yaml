common.actions: 操作
common.back: 返回
common.cancel: 取消
common.clear_search: 清除搜索
common.copy: 复制
common.create: 创建
common.created: "已创建“{{.Name}}”。"
common.created_at: 创建时间
common.delete: 删除
common.delete_title: "删除“{{.Name}}”？"
common.deleted: "已删除“{{.Name}}”。"
common.description: 描述
common.edit: 编辑
common.item_problem: "第 {{.Number}} 项：{{.Problem}}"
common.name: 名称
common.never: 从未
common.never_expires: 永不过期
common.next: 下一页
common.no_match: 没有匹配的结果
common.no_match.hint: 试试更短的关键词，或检查拼写。
common.no_undo: 此操作无法撤销。
common.nothing_here: 本页没有内容
common.offline: 无法连接 Catflap。你输入的内容仍在，请重试。
common.page_of: "第 {{.Page}} / {{.Pages}} 页 · 共 {{.Total}} 条"
common.pages: 分页
common.previous: 上一页
common.save: 保存
common.saved: "已保存“{{.Name}}”。"
common.state: 状态
common.unfilter: 取消此筛选
common.updated_at: 更新时间

error.forbidden: 无权访问
error.go_back: 返回
error.internal: 出错了
error.not_found: 这里只有一只猫
error.refused: 操作未成功

nav.activity: 活动
nav.agent: 智能体
nav.audit: 审计记录
nav.backups: 备份
nav.calls: 调用日志
nav.characters: 角色
nav.chats: 会话
nav.gateway: 网关
nav.import: 导入
nav.knowledge: 知识库
nav.language: 语言
nav.memories: 记忆
nav.menu: 菜单
nav.models: 模型
nav.namespace: 命名空间
nav.namespaces: 命名空间
nav.overview: 概览
nav.playground: 调试台
nav.servers: MCP 服务
nav.skip: 跳到主要内容
nav.system: 系统
nav.theme: 外观
nav.tool_specs: 工具定义
nav.upstreams: 上游服务
nav.usage: 用量
nav.users: 用户
nav.world_books: 世界书

theme.dark: 深色
theme.light: 浅色
theme.system: 跟随系统

