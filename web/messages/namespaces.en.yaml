namespaces.current: Current
namespaces.default: The default namespace.
namespaces.count: Number
namespaces.delete_consequence: It holds no servers, tool specs, settings or agent records.
namespaces.delete_trail:
  one: Its audit trail, with {{.Count}} entry, stays. Administrators open it from the list of namespaces.
  other: Its audit trail, with {{.Count}} entries, stays. Administrators open it from the list of namespaces.
namespaces.delete_usage:
  one: Its history of token usage, which covers {{.Count}} day, is erased.
  other: Its history of token usage, which covers {{.Count}} days, is erased.
namespaces.deleted: Audit trails of deleted namespaces
namespaces.still_holds: Only an empty namespace can be deleted, so delete these first. Chats and memories include people's private ones, which are deleted under Users.
namespaces.lead: Each namespace has its own servers, tool specs and agent data. Nothing crosses between them.
namespaces.name: Name
namespaces.name.hint: Such as a team or an environment. It cannot be changed later.
namespaces.new: New namespace
namespaces.search: Search namespaces

