backups.state.uploading: 正在把备份上传到存储桶
bucket.failed: 上次备份未能上传到存储桶
bucket.failed.hint: 没有清理存储桶中的任何内容。30 分钟内会再次尝试。
bucket.keep: 存储桶保留份数
bucket.keep.hint: 填 0 则与本地目录相同。
bucket.key_needed: 这些备份中的凭据无法用密码解锁。请下载下方的恢复密钥，并保存在本机和存储桶之外。
bucket.newest: 存储桶中的最新备份
bucket.pause: 继续暂停上传
bucket.paused: 备份已暂停上传到存储桶
bucket.paused.hint: 恢复备份后会暂停上传，以免副本清理掉原实例的备份。如果本实例已取代原实例，请取消勾选“继续暂停上传”并保存。
bucket.restore: 在新机器上设置相同的 AWS_* 环境变量，然后运行此命令。
bucket.title: 异地副本
bucket.unpruned: 备份已上传，但未能清理旧备份
bucket.url: 同时上传到 S3 存储桶
bucket.url.hint: 访问凭据来自服务器的 AWS_* 环境变量。备份中只有凭据是加密的，请勿公开存储桶。
