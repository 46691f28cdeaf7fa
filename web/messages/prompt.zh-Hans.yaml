books.short_of_room: "{{.Model}} 放不下全部条目。请精简角色卡或条目，或调大模型的上下文长度。"
books.short_of_room_no_model: 未填写上下文长度的模型放不下全部条目。
books.shortfall.cut: 只会发送开头
books.shortfall.later: 会话变长后放不下
books.shortfall.left_out: 不会发送
books.try_as: 以哪个角色来试
chat.history_cut: 更早的消息放不下了。
chat.more_left_out: "另有 {{.Number}} 项未发送。"
chat.shortened: 提示词已缩减
chat.shortened.hint: 下面标出的部分放不下。如果模型能容纳更多，请调大它的上下文长度。
chat.source_cut: 只发送了开头
chat.source_left_out: 未发送
chats.name_prefix: 会话
chats.no_greeting: 不用开场白
chats.own_greeting: 自定义开场白
