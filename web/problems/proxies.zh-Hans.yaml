site.trusted_proxy: "--trusted-proxy 应类似 10.0.0.0/8 或 127.0.0.1，而不是“{1}”"
