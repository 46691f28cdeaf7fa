import.action.changed: 更新
import.action.created: 新增
import.action.note: 提示
import.action.skipped: 跳过
import.action.unchanged: 未变
import.base_url: 基础地址
import.base_url.hint: OpenAPI 文档所描述的 API 的实际地址；留空则使用文档中的地址。
import.confirm: 导入
import.done: "已导入到 {{.Namespace}}。"
import.file: 文件
import.files: 文件或 zip 压缩包
import.files.hint: 选择文件或拖到这里，总共不超过 64 MiB。
import.folder: 或一个文件夹
import.folder.hint: 会检查其中的全部文件，并列出无法导入的。
import.force: 覆盖在这里做过的修改
import.force.hint: 不勾选时，上次导入后修改过的内容保持不变。
import.format.cards: 角色
import.format.cards.hint: V1、V2、V3 角色卡（PNG、JSON、CHARX），以及 SillyTavern 的世界书和聊天记录。
import.format.knowledge: 知识库
import.format.knowledge.hint: Markdown、纯文本和 HTML 文件。
import.format.nekobot: NekoBot
import.format.nekobot.hint: 整个目录，包括会话、角色、世界书、记忆、知识库、模型和用量。
import.format.tools: 工具
import.format.tools.hint: OpenAPI 文档、r-nacos 导出包，以及客户端的 mcpServers JSON。
import.formats: 可以导入什么
import.formats.hint: 按文件内容识别格式。
import.kind: 类型
import.large: 超过了 64 MiB。请先压缩、减少文件，或使用 catflap import。
import.lead: 迁入现有数据。先预览再导入；要么全部成功，要么不做任何改动；重复导入不会产生重复数据。
import.lost: 连接已断开。请重新预览，看看是否还有未导入的内容。
import.more: "另有 {{.Count}} 行未显示；catflap import 会全部列出。"
import.nothing_new: 没有需要导入的新内容。
import.options: 工具相关选项
import.outcome: 结果
import.preview: 预览
import.previewed: "这只是预览，{{.Namespace}} 中的数据尚未改动。"
import.reading: 正在读取
import.refused: 没有导入任何内容。
import.server: MCP 服务
import.server.hint: 文件本身未指定服务时，工具将加入此地址标识对应的服务。
import.uploading: 正在上传
import.writing: 正在写入

problem.import_assets: "角色卡的资源中只保留主图"
problem.import_bad_json: "{{.File}}：第 {{.Line}} 行不是有效的 JSON：{{.Reason}}"
problem.import_binary: "{{.File}}：含有 NUL 字节，不是 UTF-8 文本"
problem.import_bomb: "{{.File}}：解压后超过 {{.Limit}} MiB 的上限"
problem.import_configuration: 这像是配置文件，请使用 catflap apply
problem.import_cut_json: "{{.File}}：JSON 不完整"
problem.import_cut_png: "{{.File}}：PNG 不完整"
problem.import_cut_zip: "{{.File}}：压缩包已损坏或不完整：{{.Reason}}"
problem.import_edited: "此项在这里修改过，文件也有变化；勾选“覆盖在这里做过的修改”即可覆盖"
problem.import_escape: "{{.File}}：路径 {{.Path}} 指向了所在文件夹之外"
problem.import_global_book: "在绑定角色之前，它对所有会话生效"
problem.import_hidden: 隐藏文件
problem.import_id: "ID {{.Old}} 已改为 {{.New}}"
problem.import_models: "只有管理员可以导入模型"
problem.import_no_files: 请先选择文件或文件夹
problem.import_no_text: "没有文字内容"
problem.import_not_data: "位于 NekoBot 目录中，但不是它的数据文件"
problem.import_not_utf8: "{{.File}}：不是 UTF-8 编码，请另存为 UTF-8 后重试"
problem.import_nothing: "没有可导入的内容（{{.Found}}）。Catflap 可读取：{{.Formats}}"
problem.import_other_avatar: "角色已有另一张头像；勾选“覆盖在这里做过的修改”即可替换"
problem.import_picture: "只是图片，其中没有角色卡"
problem.import_repeat: "与 {{.File}} 中的记录重复"
problem.import_spec_missing: "缺少工具定义 {{.Name}}；请先导入工具定义的导出包，或与此文件一起导入"
problem.import_too_many: "超过了 {{.Limit}} 个的上限"
problem.import_totals: "只导入各模型的累计用量"
problem.import_unbound: "未绑定到 {{.Name}}：找不到唯一对应的角色"
problem.import_unknown: 不是 Catflap 能导入的文件类型
problem.import_usage_day: "累计用量没有日期，记在 {{.Day}}"
