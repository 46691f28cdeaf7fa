
overview.largest: Tools that send the most
overview.most_saved: Where shaping saved the most
overview.none_saved: No result was cut in this period. Give a server a result budget, or keep only some fields of a tool.
overview.per_call: "{{.Size}} a call"
overview.returned: Returned by tools
overview.returned_note: Results as they came
overview.saved: Saved by shaping
overview.sent: Sent to clients
overview.sent_note: After fields and budgets
servers.result_budget: Result budget, in characters
servers.result_budget.hint: A model gets the start and an outline of a larger result, and reads on with read_result. At least 500, or 0 for no limit.
