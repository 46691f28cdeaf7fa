rnacosfile.missing_field: "缺少 {1}，文件可能不完整"
rnacosfile.too_large: "文件超过了 {1} MiB 的上限"
