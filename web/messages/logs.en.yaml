logs.actor: Caller
logs.all_doors: All channels
logs.all_outcomes: All outcomes
logs.all_servers: All servers
logs.any_time: Any time
logs.apply: Apply
logs.arguments: Arguments
logs.audit_lead: Who changed what, and when. Settings show their values before and after; secrets and agents' text are never shown.
logs.call_number: "Call {{.Number}}"
logs.calls_lead: Every tool call and refusal in this namespace, newest first.
logs.clear: Clear the filters
logs.door: Channel
logs.dropped: "Calls missing from the log because the disk could not keep up: {{.Calls}}. They were still served."
logs.duration: Duration
logs.exact: Exact name
logs.export: Export
logs.fields: "Fields: {{.Fields}}"
logs.follow: Follow live
logs.keep_days: Days to keep
logs.keep_size: Largest size, in MiB
logs.message: Error
logs.more_filters: More filters
logs.newer: Newer
logs.newest: Newest
logs.no_bodies: Arguments and result were not kept
logs.no_bodies.hint: They are kept only for a server that opts in, with secrets masked.
logs.no_calls: No calls yet
logs.no_calls.hint: A call appears here as soon as a client, or the playground, makes it.
logs.no_changes: No changes yet
logs.no_changes.hint: Whatever a person or an agent creates, edits or deletes in this namespace is recorded here.
logs.older: Older
logs.open_server: Open the server's settings
logs.operation: Operation
logs.outcome: Outcome
logs.pause: Live · Pause
logs.period: Period
logs.replay: Replay in the playground
logs.result: Result
logs.retention: Retention
logs.retention_lead: The oldest calls go, in every namespace, as soon as either limit is passed. Charts keep their totals.
logs.retention_saved: Saved the retention.
logs.same_tool: Calls to this tool
logs.server: Server
logs.since: From
logs.subject: Subject
logs.time: Time
logs.tool: Tool
logs.until: Until
logs.widen: Try a longer period or fewer filters. Names must match exactly.

logs.doors.api: Open API
logs.doors.cli: Command line
logs.doors.console: Console
logs.doors.http: HTTP
logs.doors.sse: SSE
logs.doors.stdio: stdio
logs.doors.system: System

logs.outcomes.backend_error: Backend error
logs.outcomes.cancelled: Cancelled
logs.outcomes.confirmation_required: Not confirmed
logs.outcomes.conflict: Conflict
logs.outcomes.failed: Any failure
logs.outcomes.internal_error: Internal error
logs.outcomes.invalid_input: Invalid input
logs.outcomes.not_found: Not found
logs.outcomes.ok: OK
logs.outcomes.permission_denied: Denied
logs.outcomes.rate_limited: Rate limited
logs.outcomes.save_failed: Not saved
logs.outcomes.timeout: Timed out
logs.outcomes.tool_disabled: Tool disabled
logs.outcomes.tool_error: Tool error
logs.outcomes.unknown_tool: Unknown tool

logs.span.1h: Last hour
logs.span.24h: Last 24 hours
logs.span.30d: Last 30 days
logs.span.7d: Last 7 days


logs.all_kinds: Everything
logs.kind: Kind
logs.kinds.other: Other activity
logs.kinds.tool: Tool calls
logs.note: Note
logs.pruned: "Older calls are still counted here, but the call log now starts at"
logs.withheld: Arguments and result are hidden from you
logs.withheld.hint: They were kept, but your role may not read them.
