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
