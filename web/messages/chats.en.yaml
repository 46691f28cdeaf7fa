chats.archive: Archive
chats.archived: Archived
chats.archived_done: "Archived {{.Name}}."
chats.character: Character
chats.current: Current
chats.delete_consequence:
  one: "Its {{.Count}} message goes with it. Memories and recorded usage stay. To keep the chat out of sight, archive it instead."
  other: "Its {{.Count}} messages go with it. Memories and recorded usage stay. To keep the chat out of sight, archive it instead."
chats.empty: No chats yet
chats.empty.hint: Talk to a character, or let a model work with a server's tools. Chats that agents create appear here too.
chats.first_message: Greeting
chats.hits: Messages that match
chats.hits.hint: The best matches from every chat, archived or not.
chats.last_message: Last message
chats.lead: Conversations with characters and agents, whether held here or over MCP.
chats.messages: Messages
chats.mode: Mode
chats.mode.agent: Agent
chats.mode.agent.hint: The model may also call a server's tools. Any call that is not read-only waits for your approval.
chats.mode.character: Character
chats.mode.character.hint: The model answers from the character's card, lore, memories and knowledge.
chats.more: Prompt, names and tags
chats.more.hint: The character's card fills what is left blank.
chats.name_optional: Optional
chats.new: New chat
chats.no_character: No character
chats.none_archived: No archived chats
chats.none_archived.hint: An archived chat leaves the list and keeps its messages.
chats.scenario: Scenario
chats.search: Search chats and messages
chats.sender_name: Who answers
chats.settings: Settings
chats.show_all: Clear the filter
chats.start: Start the chat
chats.system_prompt: System prompt
chats.tags: Tags
chats.tags.hint: One on each line.
chats.unarchive: Bring back from the archive
chats.unarchived_done: "{{.Name}} is back among the current chats."
chats.user_name: Your name in the chat

chat.approval: "Allow {{.Tool}} on {{.Server}}?"
chat.approval.hint: "This tool is not marked read-only, so it may change something. It would run with these arguments:"
chat.approval_own: "This tool acts in your own account, and everyone who can read this chat will see its result. It would run with these arguments:"
chat.approve: Approve
chat.arguments: Arguments
chat.ask: Ask for a reply
chat.ask_administrator: An administrator can add one.
chat.back: Back to the chat
chat.cause.always_on: always on
chat.cause.earlier_keyword: keyword in an earlier message
chat.cause.high_priority: high priority
chat.cause.keyword: keyword in the last message
chat.cause.relevant: bears on the message
chat.check_models: Check the models
chat.cost: "cost {{.Cost}}"
chat.cut.failed: Cut short by an error
chat.cut.filtered: Cut short by the provider's content filter.
chat.cut.interrupted: "Cut short: Catflap stopped while this was being written."
chat.cut.out_of_steps: "Cut short: a reply may take 10 steps. Send a message to have it go on."
chat.cut.stopped: "Cut short: it was stopped."
chat.cut.too_long: Cut short at the model's limit on tokens.
chat.decided_by: "Decided by {{.Name}}."
chat.decline: Decline
chat.delete_message: Delete this message?
chat.delete_reply: The record of its steps and sources goes with it. What its calls did, and its usage, stay.
chat.edit_message: Edit the message
chat.empty: Nothing said yet
chat.empty_in.agent: Choose a server's tools below and ask for something. You approve each call that could change anything.
chat.empty_in.character: Say hello. Shift+Enter starts a new line.
chat.failed_over: Fallback
chat.history:
  one: "The model was sent {{.Count}} earlier message."
  other: "The model was sent {{.Count}} earlier messages."
chat.kind.knowledge: Knowledge
chat.kind.lore: Lore
chat.kind.memory: Memory
chat.kind.persona: Persona
chat.latest: Latest
chat.message_deleted: The message is deleted.
chat.newer: Newer messages
chat.no_model: No chat model is enabled, so messages are stored and not answered.
chat.no_reply: No reply came. Your message is saved.
chat.no_sources: No persona, lore, memory or knowledge went into the prompt.
chat.no_tools: None
chat.offline: The chat cannot be reached, or you are signed out. What you typed is still here; try again, or copy it and reload.
chat.older: Older messages
chat.rate_limited: "The endpoint is busy. Trying again in {{.Seconds}} s."
chat.read_only: Your role can read this chat, but not write in it.
chat.reasoning: Reasoning
chat.regenerate: Regenerate
chat.result: Result
chat.role.assistant: Assistant
chat.role.system: System
chat.role.tool: Tool
chat.role.user: User
chat.send: Send
chat.stop: Stop
chat.text: Text
chat.tokens: "{{.Input}} tokens in, {{.Output}} out"
chat.tokens_unknown: tokens not reported
chat.tools: Tools
chat.use.approved: Approved
chat.use.asking: Needs approval
chat.use.declined: Declined
chat.use.done: Done
chat.use.failed: Failed
chat.use.not_made: Not made
chat.use.queued: Waiting
chat.use.running: Running
chat.use.unknown: May have run
chat.why: Why this reply
chat.write: Write a message
chat.writing: Writing

