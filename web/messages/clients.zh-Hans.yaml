clients.client: 客户端
clients.destination: 返回到
clients.empty: 没有已登录的客户端
clients.empty.hint: 把服务的 URL 粘贴到客户端中，它会请你登录。
clients.lead: 这些客户端以你的身份操作。吊销后立即失效，需要重新登录。
clients.renewed: 最近续期
clients.since: 登录时间
clients.tab: 客户端
clients.was_revoked: 已退出 {{.Name}} 的登录。
consent.account: 账号
consent.allow: 允许
consent.caution: 仅当这次登录是你刚刚亲自发起时才允许。它的权限不会超出你的权限，并随之变化。你可以在“我的主页”中吊销。
consent.deny: 拒绝
consent.lead: "{{.Client}} 请求以你的身份使用服务 {{.Server}}。"
consent.local: 本机上的程序
consent.published: 信息由 {{.Host}} 发布
consent.refused: 此客户端无法登录
consent.refused_lead: "{{.Client}} 没有获得任何权限。"
consent.return: 返回客户端
consent.rights: 它可以
consent.scope.admin: 在该命名空间内执行任何操作，包括创建密钥
consent.scope.registry.read: 查看配置和日志
consent.scope.registry.write: 查看配置和日志，修改和发布服务
consent.scope.tools.call: 调用该服务的工具
consent.scope.web.read: 读取记忆、会话和知识
consent.scope.web.write: 读取和修改记忆、会话和知识
consent.title: 允许此客户端吗？
consent.unverified: 名称由客户端自行填写，未经验证
