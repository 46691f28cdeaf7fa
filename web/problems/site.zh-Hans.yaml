site.foreign_host: "主机名“{1}”不属于此服务器；如果位于代理之后，请用 --public-url 启动 Catflap"
site.foreign_origin: "不允许来源“{1}”；来源必须是本机，或与 --public-url 一致"
site.listen: "--listen 应为 HOST:PORT，例如 127.0.0.1:8848：{1}"
site.public_url: "--public-url 应类似 https://example.com 或 https://example.com/gateway，而不是“{1}”"
