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
common.name_rule: "最多 {{.Limit}} 个字符，只能包含英文字母、数字和 _ . -"
common.name_rule_with_start: "最多 {{.Limit}} 个字符，只能包含英文字母、数字和 _ . -，且不能以 . 或 - 开头"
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

problem.at_least: "不能小于 {{.Limit}}"
problem.at_most: "不能大于 {{.Limit}}"
problem.backend_answered: "对方返回 {{.Status}}"
problem.backend_unreachable: "无法连接 {{.Address}}：{{.Reason}}"
problem.control_characters: 不能包含换行或其他控制字符
problem.earlier_key: 此凭据是用之前的主密钥保存的，请重新输入
problem.empty: 不能为空
problem.form_too_large: "表单超过了 {{.Limit}} MiB 的上限"
problem.internal: 内部错误，原因见服务器日志
problem.json_character: "第 {{.Offset}} 个字节之后不应出现 {{.Character}}；请检查是否有全角符号、多余的逗号或缺少的引号"
problem.json_cut: 内容不完整，请检查括号和引号是否成对
problem.less_than: "应小于 {{.Limit}}"
problem.listed_twice: "{{.Name}} 重复出现"
problem.missing: "找不到{{.Kind}}“{{.Name}}”"
problem.more_than: "应大于 {{.Limit}}"
problem.needs_scope: "{{.Name}} 需要 {{.Scope}} 权限"
problem.negative: 不能为负数
problem.no_host: "找不到主机 {{.Host}}"
problem.no_page: "页面 {{.Path}} 不存在"
problem.not_json: "不是有效的 JSON：{{.Reason}}"
problem.not_json_object: 应为 JSON 对象
problem.number: 应为数字
problem.one_of: "应为以下之一：{{.Values}}"
problem.pattern: "应符合格式 {{.Pattern}}"
problem.refused: 连接被拒绝，请检查地址和端口，并确认对方已启动
problem.required: 此项必填
problem.role: 你的用户角色无权执行此操作，请联系管理员
problem.taken: 已被占用
problem.text_too_large: "超过了 {{.Limit}} MiB 的上限"
problem.too_large: "超过了 {{.Limit}} MiB 的上限"
problem.too_long: "最多 {{.Limit}} 个字符"
problem.too_short: "至少需要 {{.Limit}} 个字符"
problem.unknown_field: 没有这个字段
problem.unreadable: "无法解析：{{.Reason}}"
problem.whole_number: 应为整数
problem.wrong_format: "应为有效的 {{.Format}}"
problem.wrong_type: "类型应为 {{.Wanted}}，而不是 {{.Given}}"
