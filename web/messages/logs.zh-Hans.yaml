logs.actor: 调用方
logs.all_doors: 全部渠道
logs.all_outcomes: 全部结果
logs.all_servers: 全部服务
logs.any_time: 不限时间
logs.apply: 应用
logs.arguments: 参数
logs.audit_lead: 谁在何时改了什么。设置会显示修改前后的值；机密和智能体的文本从不显示。
logs.call_number: "调用编号 {{.Number}}"
logs.calls_lead: 此命名空间的所有工具调用（含被拒绝的），最新的在前。
logs.clear: 清除筛选
logs.door: 渠道
logs.dropped: "磁盘写入跟不上，有 {{.Calls}} 次调用未记入日志。这些调用本身不受影响。"
logs.duration: 耗时
logs.exact: 完整名称
logs.export: 导出
logs.fields: "字段：{{.Fields}}"
logs.follow: 实时跟踪
logs.keep_days: 保留天数
logs.keep_size: 容量上限（MiB）
logs.message: 错误信息
logs.more_filters: 更多筛选
logs.newer: 较新
logs.newest: 最新
logs.no_bodies: 未保存参数与结果
logs.no_bodies.hint: 只有开启了内容记录的服务才会保存，其中的机密会被遮盖。
logs.no_calls: 还没有调用
logs.no_calls.hint: 客户端或调试台发起调用后，会立即显示在这里。
logs.no_changes: 还没有改动
logs.no_changes.hint: 用户或智能体的每次创建、编辑和删除，都会记录在这里。
logs.older: 较早
logs.open_server: 打开服务设置
logs.operation: 操作
logs.outcome: 结果
logs.pause: 实时跟踪中 · 暂停
logs.period: 时间范围
logs.replay: 在调试台重放
logs.result: 返回结果
logs.retention: 保留策略
logs.retention_lead: 超过任一上限时，会从最早的调用开始清除（所有命名空间共用）。图表的统计数据不受影响。
logs.retention_saved: 已保存保留策略。
logs.same_tool: 此工具的调用
logs.server: 服务
logs.since: 开始时间
logs.subject: 对象
logs.time: 时间
logs.tool: 工具
logs.until: 结束时间
logs.widen: 试试更长的时间范围或更少的条件。名称须完全一致。

logs.doors.api: 开放 API
logs.doors.cli: 命令行
logs.doors.console: 控制台
logs.doors.http: HTTP
logs.doors.sse: SSE
logs.doors.stdio: stdio
logs.doors.system: 系统

logs.outcomes.backend_error: 后端出错
logs.outcomes.cancelled: 已取消
logs.outcomes.confirmation_required: 未确认
logs.outcomes.conflict: 冲突
logs.outcomes.failed: 所有失败
logs.outcomes.internal_error: 内部错误
logs.outcomes.invalid_input: 输入无效
logs.outcomes.not_found: 未找到
logs.outcomes.ok: 成功
logs.outcomes.permission_denied: 无权限
logs.outcomes.rate_limited: 被限流
logs.outcomes.save_failed: 保存失败
logs.outcomes.timeout: 超时
logs.outcomes.tool_disabled: 工具已停用
logs.outcomes.tool_error: 工具出错
logs.outcomes.unknown_tool: 未知工具

logs.span.1h: 最近 1 小时
logs.span.24h: 最近 24 小时
logs.span.30d: 最近 30 天
logs.span.7d: 最近 7 天


logs.all_kinds: 全部
logs.kind: 类别
logs.kinds.other: 其他活动
logs.kinds.tool: 工具调用
logs.note: 说明
logs.pruned: "更早的调用仍计入此处，但调用日志现在始于"
logs.withheld: 参数和结果对你隐藏
logs.withheld.hint: 它们已被保留，但你的用户角色无权查看。
