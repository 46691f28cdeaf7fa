records.another: Add another
records.best_only: "These are the best {{.Number}} matches. Add words to find others."
records.content: Content
records.disabled: Disabled
records.export: Export
records.id: ID
records.items_hint: One in each box. Empty a box to remove it.
records.show_all: Show all
records.tag: Tag
records.tags: Tags
records.tags.hint: One on each line.
records.title: Title

characters.basic_info: Basic facts
characters.blank: This card has only a name so far.
characters.books: World books
characters.change_picture: Change the picture
characters.chat_count:
  one: "{{.Count}} chat"
  other: "{{.Count}} chats"
characters.description: Description
characters.description.hint: "Here and below, {{`{{char}}`}} and {{`{{user}}`}} stand for the character's name and the user's."
characters.empty: No characters yet
characters.empty.hint: Write one, or import SillyTavern cards (PNG, JSON or CHARX) or a NekoBot folder.
characters.example_dialogue: Example dialogue
characters.export_json: Card as JSON
characters.export_png: Card as PNG
characters.first_message: Greeting
characters.first_message.hint: The character's first message in a chat.
characters.greetings: Other greetings
characters.greetings.hint: One in each box. Empty a box to remove it.
characters.instructions: Instructions
characters.instructions.hint: System prompt, rules and examples
characters.lead: The personas that an agent can play. Chats and world books are bound to them.
characters.loss: The card and its picture go. Memories under its name stay.
characters.loss_books:
  one: "{{.Count}} world book stays with its other characters."
  other: "{{.Count}} world books stay with their other characters."
characters.loss_chats:
  one: "Its {{.Count}} chat stays, without a character."
  other: "Its {{.Count}} chats stay, without a character."
characters.loss_sole_books:
  one: "{{.Count}} world book has no other character, and is disabled so that it does not apply to every chat."
  other: "{{.Count}} world books have no other character, and are disabled so that they do not apply to every chat."
characters.new: New character
characters.nickname: Nickname
characters.nickname.hint: Used in prompts in place of the name.
characters.no_books: None is bound to this character.
characters.personality: Personality
characters.picture: Picture
characters.picture.hint: PNG, JPEG, GIF or WebP, up to 8 MiB.
characters.picture_removed: Removed the picture.
characters.post_history: Closing instructions
characters.post_history.hint: They follow the chat's history.
characters.remove_picture: Remove the picture
characters.response_format: Reply format
characters.rules: Rules
characters.rules.hint: One on each line. A rule may hold commas.
characters.scenario: Scenario
characters.search: Search by name
characters.start_chat: Start a chat
characters.system_prompt: System prompt

books.active_count:
  one: "Activates {{.Count}} entry"
  other: "Activates {{.Count}} entries"
books.applies_to: Applies to
books.blocked_count:
  one: "{{.Count}} is held back"
  other: "{{.Count}} are held back"
books.cause.always_on: It is always on.
books.cause.bad_pattern: A key is a regular expression that cannot be read.
books.cause.chance: "It activates on {{.Chance}}% of matching texts, and not on this one."
books.cause.disabled: It matches, but is disabled.
books.cause.keyword: The sentence holds the marked keys.
books.cause.missing_keywords: It needs every keyword, and only the marked ones occur.
books.cause.secondary_keys: A keyword occurs, but the second condition fails.
books.character_count:
  one: "{{.Count}} character"
  other: "{{.Count}} characters"
books.characters: Characters
books.characters.hint: With none ticked, the book applies to every chat.
books.empty: No world books yet
books.empty.hint: Write one, or import a SillyTavern lorebook or a card that holds one.
books.enabled: Enabled
books.enabled.hint: A disabled book adds nothing to any chat.
books.entries: Entries
books.entry_count:
  one: "{{.Count}} entry"
  other: "{{.Count}} entries"
books.every_chat: Every chat
books.is_disabled: This book is disabled, so no chat gets its entries.
books.lead: Lore that enters the prompt when a chat mentions its keywords.
books.loss:
  one: "Its {{.Count}} entry goes with it. Characters and chats stay."
  other: "Its {{.Count}} entries go with it. Characters and chats stay."
books.loss_empty: It has no entries. Characters and chats stay.
books.new: New world book
books.other_character: Another character's ID
books.other_character.hint: Only the newest characters are listed above. A character's page shows its ID.
books.search: Search by name
books.try: Try a sentence
books.try.hint: See which entries it activates, and why. A chat sends as many as its model has room for.
books.try_button: Try it
books.try_example: Something a user might say

entries.added: Added the entry.
entries.after: After the persona
entries.always_on: Always on
entries.always_on.hint: Active whatever the chat says.
entries.before: Before the persona
entries.book: World book
entries.case_sensitive: Match case
entries.content: Content
entries.content.hint: What the prompt gets when the entry is active.
entries.empty: No entries yet
entries.empty.hint: An entry is a piece of lore, with the keywords that bring it into a chat.
entries.enabled: Enabled
entries.enabled.hint: A disabled entry is kept, but never active.
entries.entry: Entry
entries.keywords: Keywords
entries.keywords.hint: One on each line, or with commas or semicolons between. /pattern/flags is a regular expression, and may hold a comma.
entries.logic: Rule for the secondary keys
entries.logic.all: and all of
entries.logic.any: and any of
entries.logic.none: and none of
entries.logic.not_all: and not all of
entries.loss: "It is removed from {{.Name}}. To keep it for later, disable it instead."
entries.mode: Rule for the keywords
entries.mode.all: All of
entries.mode.any: Any of
entries.more: More conditions
entries.more.hint: Secondary keys, priority, chance and position
entries.needs.all: All must occur
entries.needs.any: Any one is enough
entries.needs.none: None may occur
entries.needs.not_all: At least one must be absent
entries.new: New entry
entries.no_keywords: No keywords
entries.position: Position
entries.priority: Priority
entries.priority.hint: The lower wins when not all fit.
entries.probability: Chance (%)
entries.saved: Saved the entry.
entries.search: Search the entries
entries.secondary: Secondary keys
entries.secondary.hint: One on each line, or with commas between. Checked once the keywords match.
entries.type: Type
entries.type.event: Event
entries.type.item: Item
entries.type.location: Location
entries.type.lore: Lore
entries.type.npc: Side character
entries.type.rule: Rule
entries.use_regex: Regular expressions
entries.whole_words: Whole words

memories.all: All
memories.character: Character
memories.character.hint: The name of the one who remembers it. Blank is all of them.
memories.content: Content
memories.content.hint: One fact, in words that it would be looked up by.
memories.days: Days to keep it
memories.days.hint: 0 is for ever. A change counts from now.
memories.empty: No memories yet
memories.empty.hint: An agent adds them with web_add_memory. You can also write one, or import NekoBot's.
memories.expired: Expired
memories.expires: Expires
memories.is_expired: This memory has expired, and no longer enters a chat. To bring it back, change its days or make it long-term.
memories.lead: Facts that an agent keeps from one chat to the next.
memories.loss: No agent will recall it again. The chats that it came from stay.
memories.memory: Memory
memories.new: New memory
memories.priority: Priority
memories.priority.high: High priority
memories.priority.hint: A high one is recalled whatever the message says.
memories.priority.low: Low priority
memories.priority.normal: Normal
memories.search: Search the memories
memories.target: About
memories.target.hint: The ID of a chat, user or group. Blank applies everywhere.
memories.type: Kind
memories.type.long: Long-term
memories.type.short: Short-term

knowledge.content: Content
knowledge.content.hint: Plain text or Markdown, up to 8 MiB. There is no need to split a long one.
knowledge.empty: No documents yet
knowledge.empty.hint: Write one, or import a folder of Markdown and text files.
knowledge.lead: Documents that an agent can search. A search here finds the passages that it would.
knowledge.loss: The document goes, and no search finds it any more. Its source is not touched.
knowledge.new: New document
knowledge.passage: The passage that matched
knowledge.score: "Score {{.Score}}"
knowledge.search: Search with words or a question
knowledge.size: Length
knowledge.source: Source
knowledge.source.hint: Where it came from, such as a URL.

