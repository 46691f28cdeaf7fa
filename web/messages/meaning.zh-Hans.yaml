meaning.add_model: 添加向量模型
meaning.counts: 已索引 {{.Indexed}} 条，等待中 {{.Pending}} 条
meaning.dimensions: 维数
meaning.empty: 目前只按关键词搜索
meaning.empty.hint: 如需同时按语义匹配，请添加一个向量模型并在此选用。任何兼容 OpenAI 的服务均可，例如本机运行的 Ollama 或 llama.cpp。
meaning.floor: 最低相似度
meaning.lead: 选用向量模型后，记忆、消息、知识和工具不仅能按关键词找到，也能按语义找到。
meaning.meanwhile: 关键词搜索不受影响。
meaning.min_similarity: 最低相似度
meaning.min_similarity.hint: 低于此值的内容不会仅凭语义入选。留空则针对该模型自动测定。
meaning.model: 向量模型
meaning.model.hint: 此命名空间的所有记忆、消息、文档和查询（包括私有内容）都会发送给该模型。更换模型会重建全部向量。
meaning.none: 不使用（仅关键词）
meaning.query_prefix: 查询前缀
meaning.query_prefix.hint: 仅在模型要求时填写，例如“query:”加一个空格。
meaning.ready: 已是最新
meaning.rebuild: 重建全部向量
meaning.rebuild.hint: 适用于服务端换了模型而名称未变的情况。
meaning.saved: 搜索设置已保存。
meaning.setting: 设置
meaning.text_prefix: 文本前缀
meaning.text_prefix.hint: 加在已存文本之前，例如“passage:”加一个空格。
meaning.vectors: 向量
nav.search: 搜索
