nav.services: 服务发现

services.addresses: 地址
services.addresses.hint: 每行一个 host:port。加上 weight=3，该实例就会分到三倍的调用。
services.delete_consequence: 调用此服务的路由将改为从 Nacos 查找；找不到时调用会失败。
services.discovered: 来自 Nacos
services.empty: 还没有路由使用服务发现
services.empty.hint: 让路由的地址以 / 开头并填写服务名，调用就会分配到该服务的各个实例。
services.fixed: 固定地址
services.group: 分组
services.group.hint: 即路由的 serviceGroup。
services.instances: 实例
services.lead: 不带主机名的路由会发往这里。调用按权重分配，并跳过已宕机的实例。
services.more: "另有 {{.Number}} 个"
services.nacos: Nacos 注册中心
services.nacos.hint: 没有固定地址的服务从这里查找。支持 r-nacos 以及 Nacos 1、2、3。
services.nacos_connect: 连接 Nacos
services.nacos_connected: 已保存，注册中心连接正常。
services.nacos_delete_consequence: 没有固定地址的服务将无法调用。注册中心里的数据不受影响。
services.nacos_deleted: 已断开注册中心。
services.nacos_disconnect: 断开
services.nacos_disconnect_title: 断开 Nacos 注册中心？
services.nacos_failed: "已保存，但目前无法使用：{{.Reason}}"
services.nacos_namespace: 命名空间 ID
services.nacos_namespace.hint: 与当前命名空间同名时可留空。
services.nacos_password: 密码
services.nacos_password.hint: 加密保存。修改地址后需要重新输入。
services.nacos_refresh: 刷新间隔
services.nacos_save: 保存并测试
services.nacos_url: 地址
services.nacos_url.hint: 填写开放 API 的地址，而不是控制台的地址。不带路径时会自动加上 /nacos。
services.nacos_user: 用户名
services.nacos_user.hint: 注册中心未开启鉴权时请留空。
services.name: 名称
services.name.hint: 即路由的 serviceName。固定地址优先于 Nacos 中的同名服务。
services.new: 新建固定地址服务
services.no_instance: 无可用实例
services.pin: 设置固定地址
services.read_at: 上次读取
services.search: 搜索服务名
services.stale: 沿用上次的列表
services.unreachable: 无法连接
services.weight: "权重 {{.Weight}}"

