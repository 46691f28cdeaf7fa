nav.nodes: 节点
nodes.address: 地址
nodes.heard: 最近心跳
nodes.lead: 使用此数据库的所有 Catflap 进程。要在另一台机器上添加节点，请用相同的 --database 和主密钥启动。
nodes.node: 节点
nodes.serving: 运行中
nodes.silent: 无响应
