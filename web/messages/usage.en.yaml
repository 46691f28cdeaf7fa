usage.all_models: All models
usage.by_model: Usage by model
usage.cost: Cost
usage.cost_by_day: Cost by day
usage.cost_by_model: Cost by model
usage.days: "{{.First}} to {{.Last}}, UTC"
usage.empty: No usage in this period
usage.empty.hint: Replies in chats are counted here. An agent reports its own model calls with the tool web_record_token_usage. Give a model its prices to see costs.
usage.in_all: "{{.Total}} in all."
usage.input: Input tokens
usage.lead: Tokens, requests and cost for each model. Days are in UTC.
usage.longer: Look at the last year
usage.model: Model
usage.no_prices: No cost was recorded. Give your models their prices.
usage.of_tokens: "{{.Share}} of tokens"
usage.output: Output tokens
usage.price_unit: In the currency of your prices
usage.requests: Requests
usage.see_all: See all usage
usage.share: Share of tokens
usage.tokens_by_day: Tokens by day
usage.tokens_by_model: Tokens by model
usage.uncounted: "{{.Requests}} reported no tokens"
