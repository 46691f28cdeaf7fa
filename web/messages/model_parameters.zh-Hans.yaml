models.context_size: 上下文长度（Token）
models.context_size.hint: 提示词会按此裁剪。使用 Ollama 时请填写，否则过长的提示词会被它丢掉开头。
models.extra_body: 额外的请求字段
models.extra_body.hint: 一个 JSON 对象，会加入每次请求。它不加密保存，请勿放入密钥。
models.parameters: 对话模型的参数
models.parameters.hint: 留空的参数不会发送。
models.refused: "接口不接受 {{.Names}}，回答时未使用。"
models.temperature.hint: 留空表示由接口决定。
