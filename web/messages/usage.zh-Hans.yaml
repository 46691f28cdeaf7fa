usage.all_models: 全部模型
usage.by_model: 各模型用量
usage.cost: 费用
usage.cost_by_day: 每日费用
usage.cost_by_model: 各模型费用
usage.days: "{{.First}} 至 {{.Last}}（UTC）"
usage.empty: 这段时间内没有用量
usage.empty.hint: 会话中的回复会计入这里。智能体通过 web_record_token_usage 工具上报模型调用。为模型填写价格后即可看到费用。
usage.in_all: "合计 {{.Total}}。"
usage.input: 输入 Token
usage.lead: 各模型的 Token、请求数与费用，按 UTC 日期统计。
usage.longer: 查看最近一年
usage.model: 模型
usage.no_prices: 没有费用记录。请为模型填写价格。
usage.of_tokens: "占全部 Token 的 {{.Share}}"
usage.output: 输出 Token
usage.price_unit: 与所填价格同一币种
usage.requests: 请求数
usage.see_all: 查看全部用量
usage.share: Token 占比
usage.tokens_by_day: 每日 Token
usage.tokens_by_model: 各模型 Token
usage.uncounted: "其中 {{.Requests}} 次未上报 Token"
