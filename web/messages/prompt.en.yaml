books.short_of_room: "{{.Model}} has no room for all of them. Shorten the card or the entries, or give the model a larger context size."
books.short_of_room_no_model: They would not all fit a model that states no context size.
books.shortfall.cut: Only the start would be sent
books.shortfall.later: No room in a long chat
books.shortfall.left_out: Would be left out
books.try_as: Try it as
chat.history_cut: There was no room for older ones.
chat.more_left_out: "Also left out: {{.Number}} more."
chat.shortened: Prompt shortened
chat.shortened.hint: The parts marked below did not fit. If the model can take more, give it a larger context size.
chat.source_cut: Only the start was sent
chat.source_left_out: Left out
chats.name_prefix: Chat
chats.no_greeting: None
chats.own_greeting: A greeting of your own
