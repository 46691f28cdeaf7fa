audit.actions.changed: changed
audit.actions.created: created
audit.actions.deleted: deleted
audit.kinds.access: Access rules
audit.kinds.book: World book
audit.kinds.character: Character
audit.kinds.chat: Chat
audit.kinds.connection: Connection
audit.kinds.document: Document
audit.kinds.host: Installation
audit.kinds.issuer: Token issuer
audit.kinds.key: Key
audit.kinds.memory: Memory
audit.kinds.model: Model
audit.kinds.nacos: Service registry
audit.kinds.namespace: Namespace
audit.kinds.search: Search by meaning
audit.kinds.server: Server
audit.kinds.service: Service
audit.kinds.override: Override in the draft
audit.kinds.spec: Tool spec
audit.kinds.switch: Switch
audit.kinds.tool: Tool in the draft
audit.kinds.upstream: Upstream
audit.kinds.user: User
audit.open: Open
audit.see_diff: See the difference
audit.unset: (default)
audit.withheld: (not shown)
