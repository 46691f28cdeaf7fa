article.binary: "文件含有 NUL 字节，不是 UTF-8 文本"
article.too_large: "文档超过了 {1} MiB 的上限"
