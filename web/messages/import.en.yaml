import.action.changed: Changed
import.action.created: New
import.action.skipped: Skipped
import.action.unchanged: Unchanged
import.confirm: Import
import.done: "Imported into {{.Namespace}}."
import.file: File
import.files: Files or zips
import.files.hint: Choose them or drop them here; up to 64 MiB in all. For more, use catflap import.
import.folder: Or a folder
import.folder.hint: Everything in it is looked at, and what cannot be imported is listed.
import.format.cards: Characters
import.format.cards.hint: Character cards V1, V2 and V3 (PNG, JSON, CHARX), and SillyTavern lorebooks and chats.
import.format.knowledge: Knowledge
import.format.knowledge.hint: Markdown, text and HTML files.
import.format.nekobot: NekoBot
import.format.nekobot.hint: Its whole folder, with chats, characters, world books, memories, knowledge, models and usage.
import.format.tools: Tools
import.format.tools.hint: OpenAPI documents, r-nacos exports, and a client's mcpServers JSON.
import.formats: What can be imported
import.formats.hint: Files are recognised by their content.
import.kind: Kind
import.lead: Bring what you already have. You see a preview first, an import is all or nothing, and repeating it makes no duplicates.
import.lost: The connection was lost. Preview again to see whether anything is left to import.
import.more: "{{.Count}} more lines are not shown; catflap import prints them all."
import.nothing_new: There is nothing new to import.
import.options: Options for tools
import.outcome: Outcome
import.preview: Preview
import.previewed: "This is a preview. Nothing in {{.Namespace}} has changed yet."
import.reading: Reading
import.refused: Nothing was imported.
import.server: Server
import.server.hint: The unique key of the server that gets the tools, for a file that names none.
import.uploading: Uploading
import.writing: Writing

problem.import_bad_json: "{{.File}}: line {{.Line}} is not valid JSON: {{.Reason}}"
problem.import_bomb: "{{.File}}: the zip unpacks to more than the limit of {{.Limit}} MiB"
problem.import_cut_json: "{{.File}}: the JSON is cut short"
problem.import_cut_png: "{{.File}}: the PNG is cut short"
problem.import_cut_zip: "{{.File}}: the zip is damaged or cut short: {{.Reason}}"
problem.import_escape: "{{.File}}: the path {{.Path}} leads outside its folder"
problem.import_hidden: hidden
problem.import_kind_book: world book
problem.import_kind_character: character
problem.import_kind_chat: chat
problem.import_kind_document: document
problem.import_kind_entry: entry
problem.import_kind_file: file
problem.import_kind_memory: memory
problem.import_kind_model: model
problem.import_kind_usage: usage
problem.import_no_files: choose some files or a folder first
problem.import_nothing: "nothing to import ({{.Found}}). Catflap reads {{.Formats}}"
problem.import_unknown: not a kind of file that Catflap imports
