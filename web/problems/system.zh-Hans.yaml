system.backup_failed: "备份失败：{1}"
system.backup_interrupted: "备份在完成前被中断"
system.log_order: "应晚于开始时间"
system.log_settings_changed: "这些设置已被其他人修改，请重新打开页面"
