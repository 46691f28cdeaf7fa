namespaces.current: Current
namespaces.default: The default namespace.
namespaces.delete_consequence: Only an empty namespace can be deleted, so no server, tool spec or agent data goes with it. Its audit trail stays, for administrators.
namespaces.lead: Each namespace has its own servers, tool specs and agent data. Nothing crosses between them.
namespaces.name: Name
namespaces.name.hint: Such as a team or an environment. It cannot be changed later.
namespaces.new: New namespace
namespaces.search: Search namespaces

