chatmodel.bad_embeddings: 回复中没有为每段文本各给出一个向量；请确认这是向量模型
meaning.disabled: 该模型已停用，或其用途已不是向量
meaning.key_unreadable: 无法解密已保存的 API 密钥；请重新输入
meaning.keywords_only: 向量模型没有响应，本次只按关键词匹配
meaning.late: 模型没有及时响应
meaning.no_model: 没有名为 {1} 的 AI 模型；请先添加，并将用途设为向量
meaning.resized: 接口现在返回 {1} 维向量，而不是 {2} 维；如果模型已更换，请重建向量
meaning.unfit_model: "{1} 必须已启用、填有接口地址，且用途为向量"
meaning.uniform: 该模型对所有文本都给出相同的向量；请确认这是向量模型
