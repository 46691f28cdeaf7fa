oauth.audience: 受众（audience）
oauth.audience.hint: 令牌的 aud 必须包含此值。留空则为此服务的 MCP 地址。
oauth.failed: "已保存，但无法读取签发方的公钥：{{.Reason}}"
oauth.issuer: 签发方（issuer）
oauth.issuer.hint: 须与令牌中的 iss 完全一致。
oauth.on: OAuth 已开启
oauth.on.hint: 关闭后所有令牌立即失效，以上设置也会清除。密钥不受影响。
oauth.remove: 关闭 OAuth
oauth.removed: OAuth 已关闭，此服务只接受密钥。
oauth.save: 保存并测试
oauth.saved: 已保存。签发方连接正常，其令牌已可使用。
oauth.scopes: 权限
oauth.scopes.hint: 在 Catflap 的每项权限下，填写可获得该权限的令牌 scope。留空的权限不会授予任何令牌。
oauth.subjects: 仅限这些用户
oauth.subjects.hint: 每行一个 sub。留空时，凡从签发方获得相应 scope 的用户都可访问。
oauth.title: 通过 OpenID Connect 登录
oauth.title.hint: 适用于无法保存密钥的托管客户端。把上方的 MCP 地址交给客户端，它会引导用户到你的签发方登录。

servers.tab.oauth: OAuth

