servers.tab.access: 访问
access.allowed: 允许
access.applies: 适用
access.check: 某个人能调用什么？为什么？
access.check_button: 查看
access.delete_consequence: 此规则立即失效，它允许的和禁止的都不再适用。
access.delete_title: 删除规则 {{.Number}}？
access.empty: 还没有人可以使用此服务
access.empty.hint: 添加规则后，用户组或用户即可以本人身份使用。用户角色不会开放服务；不属于个人的密钥则无需规则。
access.for_group: 用户组 {{.Name}}
access.for_user: 用户 {{.Name}}
access.lead: 谁能以本人身份使用此服务。一个人适用的各条规则相加，任何一条中的禁止都优先。
access.name: 用户组或用户的名称
access.new: 新建规则
access.no_user: 没有名为 {{.Name}} 的用户。
access.patterns: 工具
access.patterns.hint: 每行一个通配符，留空表示全部工具。以 ! 开头表示禁止，即使其他规则允许也不例外。
access.rate: 每人每分钟调用次数
access.rate.hint: 以此人适用的各条规则中填写的最大值为准；都未填写则不限。
access.refused: 拒绝
access.rule: 规则
access.rule_title: 访问规则 {{.Number}}
access.saved: 规则已保存并生效。
access.summary: "{{.Name}} 可以调用 {{.Total}} 个工具中的 {{.Allowed}} 个。"
access.tools: 工具：{{.Tools}}
access.verdict: 结果
access.whom: 适用对象
access.whom.everyone: 所有用户
access.whom.group: 用户组
access.whom.user: 单个用户
access.why: 原因
