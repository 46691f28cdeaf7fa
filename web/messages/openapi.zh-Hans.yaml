openapi.base_url: 基础地址
openapi.base_url.hint: API 所在的地址。留空则沿用上次填写的地址；从未填写则使用文档中的地址。
openapi.client_id: 客户端 ID
openapi.client_secret: 客户端机密
openapi.continue: 继续
openapi.credentials: 凭据
openapi.credentials.hint: 加密保存。再次导入时留空，即可保留工具现有的凭据。
openapi.exclude: 排除
openapi.exclude.hint: 写法相同，优先于所选内容。
openapi.file: 文件
openapi.file.hint: OpenAPI 3.0、3.1 或 Swagger 2，JSON 或 YAML 均可。
openapi.headers: 其他请求头
openapi.headers.hint: "随每次调用发送。每行一个，格式为 Name: value。"
openapi.include: 按通配符选择
openapi.include.hint: 名称或路径，每行一个，* 匹配任意文本。
openapi.kind.apiKey: "API 密钥（{{.Place}}）"
openapi.kind.basic: Basic 认证
openapi.kind.bearer: Bearer 令牌
openapi.kind.oauth: OAuth 客户端凭据
openapi.kind.unsupported: Catflap 不支持这种认证方式，请改用请求头。
openapi.lead: 文档中的每个接口都会成为一个工具。你可以挑选接口，并先行预览。
openapi.open_server: 打开服务
openapi.operations: 接口
openapi.operations.hint: 不选标签或通配符则全部导入。每个工具都会占用智能体的上下文。
openapi.options_lead: 选择接口和 API 的访问方式，然后预览。
openapi.overwrite: 覆盖手动创建或修改过的工具
openapi.overwrite.hint: 超时和转发的请求头若留空，也会被清除。
openapi.password: 密码
openapi.prefix: 前缀
openapi.prefix.hint: 加在每个工具名称之前。
openapi.ready_token: 或直接填写访问令牌
openapi.rename: 重命名之前导入的工具
openapi.rename.hint: 改用上面的前缀；留空则去掉前缀。开关、禁止规则和覆盖规则会继续生效；按名称放行工具的密钥需改用新名称。
openapi.server: 服务
openapi.server.hint: 服务的地址标识。不存在时会自动创建。
openapi.tags: 按标签选择
openapi.target: 服务与地址
openapi.target.hint: 再次导入时，留空的设置保持不变。
openapi.title: 导入 OpenAPI 文档
openapi.token: 令牌
openapi.token_url: 令牌地址
openapi.unchosen: "未选择的接口：{{.Number}} 个"
openapi.url: 或填写地址
openapi.url.hint: Catflap 只获取一次，不会读取文档引用的其他文件或主机。
openapi.username: 用户名

