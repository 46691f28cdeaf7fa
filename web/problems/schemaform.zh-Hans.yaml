schemaform.empty: "不能为空"
schemaform.number: "应为数字"
schemaform.taken: "已被占用"
schemaform.unreadable: "无法解析：{1}"
