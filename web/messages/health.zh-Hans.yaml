health.answered: 有应答
health.backup_elsewhere.hint: 它已被删除或移走，或由其他节点保存在各自的文件夹中。
health.backup_elsewhere: 上次的备份不在此文件夹中
health.deleted: "上游服务 {{.Name}} 已被删除，其工具不可用"
health.enter_again: 它们是用之前的主密钥保存的，请重新输入。
health.failed: 失败
health.failing: "上游服务 {{.Name}} 出现故障，它的工具可能无法使用"
health.key_lost: 主密钥已丢失
health.last_contact: 最近联系
health.no_contact: 本节点尚未联系过
health.unreadable: 以下凭据无法解密
