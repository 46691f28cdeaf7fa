chart.as_table: Show as a table
chart.span.1h: "1 hour"
chart.span.24h: "24 hours"
chart.span.30d: "30 days"
chart.span.365d: "1 year"
chart.span.7d: "7 days"
chart.span.90d: "90 days"

overview.busiest: Busiest tools
overview.calls: Calls
overview.calls_summary: "{{.Calls}} in all, of which {{.Errors}} failed."
overview.connect: Connect a client
overview.errors: Errors
overview.failing: Failing tools
overview.latency: Latency
overview.latency_summary: "The median is {{.Median}}, and 95% of calls end within {{.Slow}}."
overview.lead: How this namespace's tools are being used.
overview.mean: "Mean {{.Time}}"
overview.median: Median
overview.median_latency: Median latency
overview.none_failing: No call failed in this period.
overview.of_calls: "{{.Share}} of calls"
overview.quiet: No client has called in this period
overview.quiet.hint: Give an agent a server's URL, or call a tool yourself, and its traffic is charted here.
overview.see_backups: See why
overview.slow_latency: p95 latency
overview.succeeded: Succeeded
overview.try_a_tool: Try a tool
