common.field_problem: "{{.Label}}: {{.Problem}}"
find.all: Show all
find.everything: Servers, tools and records
find.messages: Messages
find.own_memories: Your private memories
find.own_messages: Your private chats
find.start: Type to search
find.start.hint: Servers, tools and records are searched together. Press / on any page to search.
find.title: Find
find.tools: Tools
openapi.timeout: Time-out
openapi.timeout.hint: How long each tool waits for its reply, such as 2m.
find.more: More match. Type more to narrow them.
