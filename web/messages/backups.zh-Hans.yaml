backups.delete_consequence: "该文件将从备份目录中移除，之后还剩 {{.Others}} 个备份。"
backups.download: 下载
backups.download_snapshot: 下载当前快照
backups.empty: 还没有保存的备份
backups.empty.hint: 备份期间调用照常进行。手动创建的备份会一直保留，直到你删除它。
backups.enabled: 定时备份
backups.enabled.hint: 新备份通过校验后，才会清理旧备份。
backups.every: 间隔（小时）
backups.file: 文件
backups.folder: 目录
backups.keep: 保留份数
backups.key: 恢复密钥
backups.key_needed: 这份备份中的凭据无法用密码解锁。请一并下载此密钥，恢复时放在备份文件旁边。
backups.kind: 方式
backups.latest: 状态
backups.lead: 备份包含所有命名空间、用户和设置，不含调用日志。其中的凭据保持加密。
backups.manual: 手动
backups.newest: 最新备份
backups.next: 下次备份
backups.none: 暂无
backups.nothing_pruned: 没有清理任何旧备份。
backups.off: 定时备份已关闭
backups.refresh: 刷新
backups.restore: 如何恢复
backups.restore.hint: 停止 Catflap，在备份文件所在目录运行此命令；启动时用了 --data 的话，这里也要加上。需要时它会询问管理员密码。
backups.run: 立即备份
backups.same_disk: 为防磁盘损坏，请把备份上传到存储桶，或把此目录链接到另一块磁盘。
backups.schedule: 备份计划
backups.schedule_saved: 已保存备份计划。
backups.scheduled: 定时
backups.size: 大小
backups.soon: 一分钟内
backups.state.copying: 正在复制数据库
backups.state.done: 上次备份已保存并通过校验
backups.state.failed: 上次备份失败
backups.state.verifying: 正在校验副本
backups.took: "耗时 {{.Time}}"
backups.unreadable: "无法读取备份目录：{{.Reason}}"

