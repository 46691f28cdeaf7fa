route.audience: 受众（audience）
route.audience.hint: 供需要它的令牌地址使用，例如 Auth0。
tls.ca: 私有证书颁发机构
tls.ca.hint: PEM 格式。填写后将只信任它，不再使用系统的证书。
tls.certificate: 客户端证书
tls.certificate.hint: PEM 格式，中间证书附在其后。
tls.key: 私钥
tls.key.hint: PEM 格式，不带口令。加密保存。
tls.title: 客户端证书与私有 CA
