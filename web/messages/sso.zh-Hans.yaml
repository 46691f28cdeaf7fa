nav.sso: 单点登录
sso.client_id: 客户端 ID
sso.client_secret: 客户端机密
sso.continue: 前往身份提供方
sso.failed: 已保存，但暂时无法使用：{{.Reason}}
sso.groups: 来自它的用户组
sso.groups_claim: 用户组声明
sso.groups_claim.hint: 例如 groups。每次登录时读取。
sso.join: 谁可以加入
sso.join.hint: 满足任一条件的新用户会得到一个成员账号。全部留空时，只有已关联的用户能登录。
sso.join_domains: 邮箱域名
sso.join_domains.hint: 每行一个。只认可已验证的邮箱。
sso.join_everyone: 身份提供方认可的所有人
sso.join_everyone.hint: 如果陌生人也能在该身份提供方注册，请勿勾选。
sso.join_groups: 用户组
sso.join_groups.hint: 每行一个。
sso.lead: 通过你的 OpenID Connect 身份提供方登录控制台和 MCP 客户端。密码登录仍然可用。
sso.link_add: 添加关联
sso.link_added: 已添加关联。
sso.link_own: 关联你的账号
sso.link_own.hint: 先确认密码，再到身份提供方登录。之后两种方式都能登录这里。
sso.link_removed: 已解除关联。
sso.linked: 账号已关联。
sso.links: 关联账号
sso.links.hint: 在签发方持有下列任一主体标识的人，即被视为该用户。
sso.name: 按钮上的名称
sso.name.hint: 留空则使用签发方的主机名。
sso.off: 尚未设置单点登录
sso.off.hint: 管理员可以开启它。
sso.register: 回调地址
sso.register.hint: 在身份提供方将 Catflap 注册为 Web 应用，并填写此地址。
sso.remove: 停用单点登录
sso.remove_title: 停用单点登录？
sso.remove_consequence: 其设置将被删除，没有密码的人将无法再登录。账号及其关联会保留。
sso.removed: 单点登录已关闭。
sso.saved: 已保存，身份提供方可以访问。请登录一次，以验证客户端 ID 和密钥。
sso.scopes: 额外的 scope
sso.scopes.hint: openid、profile 和 email 之外的 scope，每行一个。
sso.sign_in: 使用 {{.Name}} 登录
sso.subject: 主体标识
sso.subject.hint: 令牌中的 sub。登录被拒绝时页面会显示它。
sso.unlink: 解除关联
sso.no_password: 你通过身份提供方登录，在这里没有密码。管理员可以为你设置。
oauth.groups_claim: 用户组声明
oauth.groups_claim.hint: 令牌中列出用户组的声明，供此服务的访问规则使用。
