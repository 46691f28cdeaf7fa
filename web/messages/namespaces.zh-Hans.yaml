namespaces.current: 当前
namespaces.default: 默认命名空间。
namespaces.count: 数量
namespaces.delete_consequence: 其中没有任何服务、工具定义、设置或智能体记录。
namespaces.delete_trail: 其审计记录（{{.Count}} 条）会保留，管理员可从命名空间列表中打开。
namespaces.delete_usage: 其 Token 用量历史（共 {{.Count}} 天）将被清除。
namespaces.deleted: 已删除命名空间的审计记录
namespaces.still_holds: 只能删除空的命名空间，请先删除以下内容。对话和记忆包含个人的私有记录，这些记录需在“用户”页面删除。
namespaces.lead: 每个命名空间都有独立的服务、工具定义和智能体数据，彼此互不相通。
namespaces.name: 名称
namespaces.name.hint: 例如团队或环境的英文名称，创建后不能修改。
namespaces.new: 新建命名空间
namespaces.search: 搜索命名空间

