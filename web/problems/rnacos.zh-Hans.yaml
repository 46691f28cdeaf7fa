rnacos.key_lacks_scope: "此密钥没有 registry.read 权限"
rnacos.key_required: "请以 Authorization: Bearer KEY 的形式发送具有 registry.read 权限的有效密钥；可用 catflap key create 创建"
rnacos.number_range: "应为 1 到 {1} 之间的整数"
rnacos.other_namespace: "此密钥属于其他命名空间；去掉 namespaceId 即可列出它所在命名空间的内容"
