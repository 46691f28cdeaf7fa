namespaces.current: 当前
namespaces.default: 默认命名空间。
namespaces.delete_consequence: 只能删除空的命名空间，因此不会连带删除任何服务、工具定义或智能体数据。其审计记录会保留，仅管理员可见。
namespaces.lead: 每个命名空间都有独立的服务、工具定义和智能体数据，彼此互不相通。
namespaces.name: 名称
namespaces.name.hint: 例如团队或环境的英文名称，创建后不能修改。
namespaces.new: 新建命名空间
namespaces.search: 搜索命名空间

