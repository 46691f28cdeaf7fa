chart.as_table: 以表格显示
chart.span.1h: "1 小时"
chart.span.24h: "24 小时"
chart.span.30d: "30 天"
chart.span.365d: "1 年"
chart.span.7d: "7 天"
chart.span.90d: "90 天"

overview.busiest: 调用最多的工具
overview.calls: 调用次数
overview.calls_summary: "共 {{.Calls}} 次，其中 {{.Errors}} 次失败。"
overview.connect: 接入客户端
overview.errors: 失败
overview.failing: 失败最多的工具
overview.latency: 延迟
overview.latency_summary: "中位数为 {{.Median}}，95% 的调用在 {{.Slow}} 内完成。"
overview.lead: 此命名空间中工具的使用情况。
overview.mean: "平均 {{.Time}}"
overview.median: 中位数
overview.median_latency: 延迟中位数
overview.none_failing: 这段时间内没有失败的调用。
overview.of_calls: "占全部调用的 {{.Share}}"
overview.quiet: 这段时间内没有客户端调用
overview.quiet.hint: 把服务地址交给智能体，或亲自调用一个工具，流量就会显示在这里。
overview.see_backups: 查看原因
overview.slow_latency: p95 延迟
overview.succeeded: 成功
overview.try_a_tool: 试用工具
