private.chats: Chats
private.chats.consequence: Its messages go with it. Your memories stay.
private.chats.none: No private chats
private.chats.none.hint: The chats that your clients store are yours alone, and appear here.
private.chats.search: Search what was said
private.data: Private data
private.delete_all: Delete all of it
private.everybody: Filter by person
private.fate: Their private memories and chats
private.fate.delete: Delete them
private.fate.delete.hint: Nobody reads them.
private.fate.share: Share them
private.fate.share.hint: Everyone who can read those namespaces can then read them.
private.from.assistant: Assistant
private.from.system: System
private.from.tool: Tool
private.from.user: User
private.last_message: Last message
private.lead: Only you, and the clients that act as you, can read these.
private.memories: Memories
private.memories.consequence: Your clients will no longer recall it.
private.memories.none: No private memories
private.memories.none.hint: What your clients remember for you is yours alone, and appears here.
private.memories.search: Search your memories
private.messages: Messages
private.namespace: Namespace
private.nothing: No private memories or chats
private.of: "Private data of {{.Name}}"
private.person: Person
private.person_example: A user's name or id
private.unread: You can count and delete it, but not read it.
private.was_deleted: "Deleted the private data of {{.Name}}."
private.subject: (private)
