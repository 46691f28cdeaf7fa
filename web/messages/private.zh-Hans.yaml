private.chats: 会话
private.chats.consequence: 其中的消息会一并删除，你的记忆会保留。
private.chats.none: 没有私有会话
private.chats.none.hint: 你的客户端保存的会话只属于你，会显示在这里。
private.chats.search: 搜索会话内容
private.data: 私有数据
private.delete_all: 全部删除
private.everybody: 按用户筛选
private.fate: 该用户的私有记忆和会话
private.fate.delete: 一并删除
private.fate.delete.hint: 任何人都不会看到其内容。
private.fate.share: 转为共享
private.fate.share.hint: 此后，能读取这些命名空间的人都能看到。
private.from.assistant: 助手
private.from.system: 系统
private.from.tool: 工具
private.from.user: 用户
private.last_message: 最近消息
private.lead: 只有你和以你的身份运行的客户端能读取这些内容。
private.memories: 记忆
private.memories.consequence: 你的客户端将不再记得这条内容。
private.memories.none: 没有私有记忆
private.memories.none.hint: 客户端为你记下的内容只属于你，会显示在这里。
private.memories.search: 搜索你的记忆
private.messages: 消息
private.namespace: 命名空间
private.nothing: 没有私有记忆或会话
private.of: "{{.Name}} 的私有数据"
private.person: 用户
private.person_example: 用户名或用户 ID
private.unread: 你可以查看数量或删除，但不能读取内容。
private.was_deleted: "已删除 {{.Name}} 的私有数据。"
private.subject: （私有）
