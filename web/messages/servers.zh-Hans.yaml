servers.empty: 此命名空间还没有服务
servers.empty.hint: 在配置文件中描述一个服务，然后应用：
servers.lead: 一个服务就是一个 MCP 地址及其背后的工具。把地址和密钥交给智能体即可使用。
servers.release: 发布版本
servers.release_number: "版本 {{.Number}}"
servers.search: 搜索服务
servers.unpublished: 未发布
servers.url: MCP 地址
servers.tools: 工具
