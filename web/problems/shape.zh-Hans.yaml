shape.too_many_fields: 最多只能列出 {1} 个字段
shape.bad_field: "{1} 应是用点连接的名称，例如 user.login"
shape.path_too_deep: 最多只能有 {1} 层
shape.no_such_item: 列表中没有第 {1} 项；请给出从 0 开始的位置，或用 fields 从每一项中选取
shape.no_such_member: 该处没有 {1}；把路径设为 . 可查看整个结果
shape.not_json: 这是文本，没有路径和字段；请使用 offset 或 grep
shape.bad_budget: 应在 {1} 到 {2} 个字符之间，0 表示不限
shape.result_gone: 该结果已不存在，或不属于你：结果只保留一小时，空间不足时会提前让位给较新的结果。如果可以安全地重复调用，请再调用一次该工具
