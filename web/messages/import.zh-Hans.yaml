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
import.format.knowledge.hint: Markdown、纯文本、HTML、PDF、DOCX、CSV 和源代码文件。
import.format.nekobot: NekoBot
import.format.nekobot.hint: 整个目录，包括会话、角色、世界书、记忆、知识库、模型和用量。
import.format.tools: 工具
import.format.tools.hint: OpenAPI 文档、r-nacos 导出包，以及客户端的 mcpServers JSON。
import.formats: 可以导入什么
import.formats.hint: 按文件内容识别格式。
import.kind: 类型
import.large: 超过了 64 MiB。请先压缩、减少文件，或使用 catflap import。
import.lead: 迁入现有数据。先预览再导入；重复导入不会产生重复数据。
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

