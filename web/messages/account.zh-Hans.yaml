account.change_password: 修改密码
account.change_password.hint: 当前浏览器保持登录，其他地方的登录将会失效。
account.create_administrator: 创建管理员
account.current_password: 当前密码
account.first_password: 密码
account.first_password.hint: 至少 8 个字符。
account.forgot: 忘记密码？请在服务器上运行
account.name: 用户名
account.needs_setup: 还没有管理员。请打开 Catflap 启动时输出的初始化链接。
account.new_password: 新密码
account.new_password.hint: 至少 8 个字符。
account.password: 密码
account.password_changed: 密码已修改。
account.repeat_password: 再次输入密码
account.setup: 欢迎使用 Catflap
account.setup.hint: 请创建第一位管理员。此链接只能使用一次。
account.sign_in: 登录
account.sign_in_title: 登录 Catflap
account.sign_in_title.hint: 一扇小门，通往智能体的所有工具。
account.sign_out: 退出登录
account.signed_out: 已退出登录。
account.welcome: "欢迎，{{.Name}}。Catflap 已就绪。"

role.administrator: 管理员
role.administrator.hint: 拥有全部权限，包括密钥、模型、用户和备份。
role.editor: 编辑者
role.editor.hint: 还可以编辑和发布服务、修改智能体数据、调用工具。
role.member: 成员
role.member.hint: 只能看到自己的主页，以及访问规则向其开放的服务。
role.viewer: 查看者
role.viewer.hint: 可以查看服务、工具和智能体数据，不能修改。

users.delete_consequence: 该用户的所有登录将立即失效，个人密钥会被吊销，指名该用户的访问规则会被移除。其共享的内容以及审计记录中的名字会保留。
users.disabled: 已停用
users.disabled.hint: 重新启用之前，该用户无法登录，其密钥和客户端也会被拒绝。
users.groups: 用户组
users.groups.hint: 每行一个。服务通过访问规则向用户组开放。
users.last_sign_in: 上次登录
users.lead: 可以登录的人。用户角色决定其在控制台中能做什么，服务的访问规则决定其能调用什么。
users.new: 新建用户
users.password_was_reset: "已重置 {{.Name}} 的密码。"
users.reset_lead: "{{.Name}} 的所有登录将会失效。"
users.reset_password: 重置密码
users.role: 用户角色
users.role_lead: 用户角色对所有命名空间生效。修改后，该用户的所有登录将会失效。
users.search: 搜索用户或用户组
users.you: （你）

