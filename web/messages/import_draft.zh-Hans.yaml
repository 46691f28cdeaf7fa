import.to_draft: 导入到草稿
import.and_publish: 导入并发布
import.unpublished: 工具已写入 {{.Server}} 的草稿。发布之前，客户端无法调用它们。
import.published: "{{.Server}} 已发布，其客户端现在即可调用这些工具。"
