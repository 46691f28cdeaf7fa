console.at_least_one: "不能小于 1"
console.document_lost: "表单中的文档已丢失，请重新选择"
console.export_format: "应为 csv 或 jsonl"
console.form_unreadable: "无法读取表单：{1}"
