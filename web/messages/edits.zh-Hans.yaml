route.replaces: 此服务已有名为 {{.Name}} 的工具，来自分组 {{.Group}}。保存此路由会在草稿中替换该工具。如需同时保留两者，请为此工具定义另取名称。
route.replace: 替换同名工具
services.delete_used_by: 以下服务正在调用它：
services.delete_unused: 没有任何服务的线上版本或草稿调用它。
releases.baseline_dropped: 此版本所替换的版本 {{.Number}} 已不再保留，因此它的全部内容都显示为新增。
draft.upstream_deleted: 此上游服务已被删除
draft.upstream_deleted.hint: 添加同名的上游服务后，其工具即可恢复。
