
overview.largest: 输出最多的工具
overview.most_saved: 精简最多的工具
overview.none_saved: 这段时间没有结果被精简。可以为服务设置结果上限，或只保留工具结果的部分字段。
overview.per_call: "每次 {{.Size}}"
overview.returned: 工具返回
overview.returned_note: 结果的原始大小
overview.saved: 精简节省
overview.sent: 发给客户端
overview.sent_note: 按字段和上限精简之后
servers.result_budget: 单个结果的字符上限
servers.result_budget.hint: 结果超出上限时，模型先得到开头和概要，再用 read_result 读取其余部分。至少 500，0 表示不限。
