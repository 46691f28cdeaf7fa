nav.me: 我的主页
me.client.claude: Claude Code
me.client.claude.hint: 运行此命令，然后在 Claude Code 中输入 /mcp 登录。
me.client.stdio: 仅支持 stdio
me.client.stdio.hint: 适用于只能启动命令的客户端，需要 Node.js。
me.client.url: 任意客户端
me.client.url.hint: 在客户端添加远程 MCP 服务或自定义连接器时，粘贴此地址。
me.connect: 接入
me.key_limits: 更多限制
me.key_name: 名称
me.key_name.hint: 用在哪里，例如 laptop。
me.key_suspended: 当前无权访问
me.keys_lead: 个人密钥以你的身份调用，适用于脚本或无法登录的客户端，权限不会超出你本人。
me.lead: 你可以使用的服务，以及以你的名义进行的一切。
me.new_key: 新建个人密钥
me.newest_calls: 最新
me.no_calls: 还没有调用
me.no_calls.hint: 你的客户端调用过的工具会显示在这里。
me.no_keys: 还没有个人密钥
me.no_keys.hint: 只有脚本或无法登录的客户端才需要。
me.no_servers: 还没有向你开放的服务
me.no_servers.hint: 管理员可以在服务的“访问”页中向你或你的用户组开放。
me.no_tools: 你在此服务上没有可调用的工具
me.same_rights: 与本人相同
me.servers_lead: 把服务地址填入客户端，它会打开浏览器让你登录，之后便以你的身份调用。
me.sign_in: 接入客户端
me.sign_in.hint: 无需密钥，客户端会打开浏览器让你登录。
me.tab.calls: 调用记录
me.tab.keys: 个人密钥
me.tab.password: 密码
me.tab.servers: 服务
me.tools: 你可以调用的工具
me.personal: 个人
me.key_user: 所属用户
me.key_user.hint: 可选。填写后，密钥的权限不会超出此人，并随此人的账号一同失效。
