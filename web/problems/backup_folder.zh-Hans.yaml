db.folder_denied: "没有读取 {1} 的权限"
db.not_a_folder: "{1} 不是目录"
