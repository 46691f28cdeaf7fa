shape.too_many_fields: 最多只能列出 {1} 个字段
shape.bad_field: "{1} 应是用点连接的名称，例如 user.login"
