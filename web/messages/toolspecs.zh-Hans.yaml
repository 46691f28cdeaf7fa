specs.add_parameter: 添加
specs.delete_consequence: "它的 {{.Count}} 个版本会一并删除。包含它的旧发布版本仍可重新上线。"
specs.description: 描述
specs.description.hint: 告诉模型这个工具做什么、何时使用。
specs.destructive: 有破坏性
specs.edit_lead: 修改会保存为新版本；各服务在你切换之前继续使用原版本。
specs.empty: 还没有工具定义
specs.empty.hint: 工具定义给出名称和参数，再由服务把它路由到你的 HTTP 接口。
specs.group: 分组
specs.hints: 给客户端的提示
specs.hints.hint: 例如调用前是否询问用户
specs.idempotent: 可重复调用
specs.lead: 模型看到的 HTTP 工具：名称、描述和参数，按版本保存。
specs.name: 名称
specs.name.hint: 模型调用时使用的名称，最多 64 个字符，可用英文字母、数字和 _ . -
specs.new: 新建工具定义
specs.new_lead: 描述模型将看到的工具；HTTP 请求在各个服务中配置。
specs.no_parameters: 此工具没有参数。
specs.open_world: 会访问外部系统
specs.parameters: 参数
specs.read_only: 只读
specs.required: 必填
specs.restore: 恢复此版本
specs.saved: "{{.Name}} 当前为第 {{.Version}} 版。"
specs.schema: JSON Schema
specs.schema.hint: 可用上面一行添加参数，也可直接编写。客户端收到的与此一致，每次调用都按它校验。
specs.schema_source: JSON Schema
specs.search: 搜索工具定义
specs.title: 显示标题
specs.type: 类型
specs.unsaid: 未设置
specs.unused: 还没有服务使用它。打开一个服务，将它添加为 HTTP 工具。
specs.version: 版本
specs.versions: 版本历史
specs.what_changed: 此版本的改动

route.accept: Accept
route.client_id: 客户端 ID
route.client_secret: 客户端机密
route.content_type: 内容类型
route.convert_to.JSON_TO_MULTIPART: multipart 表单
route.explode: 展开
route.oauth: OAuth
route.oauth.hint: 用客户端凭据获取 Bearer 令牌
route.oauth_scopes: 授权范围
route.oauth_scopes.hint: 每行一个。
route.style: 序列化样式
route.token_url: 令牌地址
route.token_url.hint: 清空此项和客户端 ID 即停用 OAuth。
route.usual: 默认
route.see_services: 查看服务从哪里发现
route.add_header: 添加请求头
route.by_method: 按请求方法自动选择
route.convert: 参数发送方式
route.convert_to.JSON_TO_FORM: 表单请求体
route.convert_to.JSON_TO_URL: 查询字符串
route.convert_to.NONE: JSON 请求体
route.edit: 编辑路由
route.edit_spec: 编辑工具定义
route.forward: 透传的请求头
route.forward.hint: 允许传给接口的调用方请求头，每行一个。
route.goes_in: 位置
route.headers: 请求头
route.headers.hint: 值会加密保存并显示为 ********。保持不动即沿用原值；更换主机后需重新输入。
route.latest: "v{{.Version}}（最新）"
route.lead: 一次调用所对应的 HTTP 请求，保存到草稿。
route.method: 方法
route.more: 更多选项
route.more.hint: 超时、媒体类型、透传请求头、地址中的机密
route.place.body: 请求体字段
route.place.cookie: Cookie
route.place.header: 请求头
route.place.path: 仅路径
route.place.query: 查询字符串
route.place.wholeBody: 整个请求体
route.places: 参数
route.places.hint: 为参数指定位置后，它只会发送到该位置。
route.protocol: 协议
route.save: 保存到草稿
route.save_and_try: 保存并试用
route.service: 服务发现
route.service.hint: 用于以 / 开头或主机为 {IP_PORT} 的地址
route.service_name: 服务名
route.timeout: 超时
route.title: "{{.Name}} 的路由"
route.url: 地址
route.url.hint: 双花括号中的参数名会替换为转义后的参数值。
route.plain: 非机密内容
route.plain.hint: 结果中需要保留的值（如租户 ID），每行一个。可填请求头、变量或参数的名称，也可填片段本身。这些值以明文保存。
route.url_secrets: 地址中的机密
route.url_secrets.hint: 需要加密的片段（如 webhook 令牌），每行一个。
route.value: 值
route.version: 工具定义版本
route.wire_name: 发送时的名称
route.with_the_rest: 随其余参数

