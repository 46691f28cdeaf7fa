apply.left_out_before: 此前已被排除；如需添加，请在要包含的操作中写明其名称
apply.in_draft: 已写入草稿；发布后客户端才能使用这些工具
apply.renamed: 原名为 {1}
