common.field_problem: "{{.Label}}：{{.Problem}}"
find.all: 查看全部
find.everything: 服务、工具和记录
find.messages: 消息
find.own_memories: 你的私有记忆
find.own_messages: 你的私有对话
find.start: 输入内容开始搜索
find.start.hint: 同时搜索服务、工具和记录。在任何页面按 / 即可搜索。
find.title: 查找
find.tools: 工具
openapi.timeout: 超时
openapi.timeout.hint: 每个工具等待响应的时间，例如 2m。
find.more: 还有更多结果，请输入更多内容以缩小范围。
