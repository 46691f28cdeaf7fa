models.active: 使用中
models.api_key: API 密钥
models.api_key.hint: 加密保存，之后不再显示。本地服务可能不需要密钥。
models.api_key_again: API 密钥
models.api_key_again.hint: 请重新输入：密钥不会回传给浏览器。
models.base_url: 接口地址
models.base_url.hint: 任何兼容 OpenAI 的接口，须能从 Catflap 所在的机器访问。
models.delete_embedding_consequence: 它的 API 密钥会一并删除。如果搜索正在使用它，向量也会删除，之后只按关键词搜索。
models.delete_consequence: 它的 API 密钥会一并删除。已有的回复和用量会保留，并由优先级次之的模型接替。
models.disabled: 已停用
models.empty: 还没有模型
models.empty.hint: 会话需要模型来回复。任何兼容 OpenAI 的接口都可以，云端或本地均可。
models.enabled: 启用
models.input_price: 每 1,000 输入 Token 的价格
models.input_price.hint: 每百万 Token 的价格请除以 1,000。
models.key: 密钥
models.lead: 回复时使用已启用、优先级数字最小的对话模型；若它在开始输出前失败，则自动换用下一个。
models.list: 获取模型列表
models.listed: "该接口提供 {{.Count}} 个模型。"
models.max_tokens: 回复长度上限（Token）
models.max_tokens.hint: 0 表示由接口决定。
models.model: 模型
models.model.hint: 接口中使用的模型名称。
models.name_optional: 留空则使用模型名称
models.new: 添加模型
models.no_url: 未设置接口地址
models.output_price: 每 1,000 输出 Token 的价格
models.output_price.hint: 所有模型请使用同一种货币。
models.presets: 从预设开始，或直接填写地址。
models.prices: 每千 Token 价格（入 / 出）
models.priority: 优先级
models.priority.hint: 数字越小越先使用。
models.priority_short: 优先级
models.probing: 正在请求接口…
models.provider: 服务商
models.purpose: 用途
models.purpose.chat: 对话
models.purpose.embedding: 向量
models.purpose.stt: 语音识别
models.purpose.tts: 语音合成
models.purpose.video: 视频
models.purpose.vision: 视觉
models.search: 搜索模型
models.standby: 备用
models.temperature: 温度
models.test: 测试连接
models.works: "连接正常，模型用时 {{.Time}}。"

