tls.certificate: "应为 PEM 格式的证书内容，而不是文件名"
tls.key: "应为该证书的私钥，PEM 格式且不带口令"
tls.key_misplaced: "私钥只能填在这里；请将它从证书中删去，证书不会加密保存"
tls.needs_https: "使用客户端证书或私有 CA 时必须是 https"
