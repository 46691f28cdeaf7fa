
overview.largest: Tools that send the most
overview.most_saved: Where shaping saved the most
overview.none_saved: No result was cut in this period. Give a server a result budget, or keep only some fields of a tool.
overview.per_call: "{{.Size}} a call"
overview.returned: Returned by tools
overview.returned_note: Results as they came
overview.saved: Saved by shaping
overview.sent: Sent to clients
overview.sent_note: After fields and budgets
