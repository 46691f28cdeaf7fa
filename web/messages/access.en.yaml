servers.tab.access: Access
access.allowed: Allowed
access.applies: Applies
access.check: What may this person call, and why?
access.check_button: Check
access.delete_consequence: It stops holding at once, both what it allows and what it denies.
access.delete_title: Delete rule {{.Number}}?
access.empty: No person may use this server yet
access.empty.hint: A rule lets a group or a user use it as themselves. A role does not, and keys that belong to nobody work without one.
access.for_group: Group {{.Name}}
access.for_user: User {{.Name}}
access.lead: Who may use this server as themselves. A person's rules add up, and a denial in any of them wins.
access.name: Name of the group or user
access.new: New rule
access.no_user: No user is named {{.Name}}.
access.patterns: Tools
access.patterns.hint: A pattern on each line; all tools when empty. One that starts with ! denies, whatever another rule allows.
access.rate: Calls a minute, for each person
access.rate.hint: The highest that a person's rules state holds. With none, there is no limit.
access.refused: Refused
access.rule: Rule
access.rule_title: Access rule {{.Number}}
access.saved: The rules are saved, and hold now.
access.summary: "{{.Name}} may call {{.Allowed}} of {{.Total}} tools."
access.tools: "Tools: {{.Tools}}"
access.verdict: Result
access.whom: For
access.whom.everyone: Everyone with an account
access.whom.group: A group
access.whom.user: One user
access.why: Why
