review.after: After
review.approve: Approve
review.approve_page: Approve all on this page
review.approved: Approved.
review.as_approved: As last approved
review.before: Before
review.kind.instructions: Instructions
review.kind.prompt: Prompt
review.kind.tool: Tool
review.no_changes: Nothing has changed
review.no_changes.hint: When this upstream adds, removes or rewords a tool, a prompt or its instructions, the difference appears here.
review.none_waiting: Nothing waits for approval
review.now: Now
review.on: Changes are reviewed
review.see: See the changes
review.setting: Review changes
review.setting.hint: New and changed tools, prompts and instructions are withheld until an administrator approves them. Only an administrator can turn this off again.
review.waiting: "Waiting for approval: {{.Count}}"
review.withheld: No client gets them until an administrator approves.
upstreams.list.changes: History
upstreams.list.waiting: Waiting for approval
