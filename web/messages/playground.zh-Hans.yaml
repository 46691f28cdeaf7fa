playground.absent: 请选择工具
playground.absent.hint: 如果列表中没有你要的工具，它可能只在草稿中，或只在线上版本中。
playground.all_servers: 全部服务…
playground.arguments: JSON 参数
playground.as_form: 用表单编辑
playground.as_json: 用 JSON 编辑
playground.cut: "共 {{.Size}}，仅显示前 {{.Shown}}。"
playground.cut_short: 日志只保留了参数的开头部分，请补全后再运行。
playground.default: "默认：{{.Value}}"
playground.disabled: 已停用
playground.empty: 没有可试用的工具
playground.empty.hint: 请先为此服务添加工具；发布之前可在“草稿”中找到它。
playground.failed: 失败
playground.lead: 像客户端一样调用工具，权限与你的账号相同。
playground.masked: 已填入该次调用的参数。部分值在日志中被遮盖为 ********，请重新输入。
playground.needs: "你的用户角色缺少 {{.Scope}} 权限"
playground.no_content: 响应为空。
playground.no_result: 结果将显示在这里。
playground.not_kept: 日志中没有该次调用的参数。只有在服务设置中开启后才会保留。
playground.one_per_line: 每行一个。
playground.only_json: 表单无法准确表示这些参数，因此仍以 JSON 显示。
playground.real: 可能修改数据
playground.replaying: 已填入该次调用的参数；点击运行后才会发送。
playground.request: 实际请求
playground.request.hint: Catflap 实际发出的请求，机密已遮盖。
playground.result: 结果
playground.run: 运行
playground.succeeded: 成功
playground.try: 在调试台试用
playground.unset: 不填
playground.wire: MCP 原始结果

welcome.call: 调用一个工具
welcome.call.hint: 服务已经在运行。这次调用只读取数据，走的路径与智能体相同。
welcome.connect: 接入你的智能体
welcome.connect.hint: 创建一个可调用工具、读写智能体数据的密钥，再把一段配置粘贴到客户端。
welcome.contact: "接入成功：{{.Name}} 调用了 {{.Tool}}，耗时 {{.Time}}。"
welcome.key_name: 密钥名称
welcome.lead: 三个步骤，大约一分钟。
welcome.link: 快速开始
welcome.make_key: 创建密钥
welcome.next: 接入你自己的工具
welcome.next.hint: HTTP 接口、OpenAPI 文档和其他 MCP 服务，都可以接入同一个地址。
welcome.run: "调用 {{.Tool}}"
welcome.title: 第一次工具调用
welcome.waiting: 正在等待客户端的第一次调用…
