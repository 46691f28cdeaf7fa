import.action.changed: Changed
import.action.created: New
import.action.note: Note
import.action.skipped: Skipped
import.action.unchanged: Unchanged
import.base_url: Base URL
import.base_url.hint: Where the API of an OpenAPI document is, if not where the document says.
import.confirm: Import
import.done: "Imported into {{.Namespace}}."
import.file: File
import.files: Files or zips
import.files.hint: Choose them or drop them here; up to 64 MiB in all.
import.folder: Or a folder
import.folder.hint: Everything in it is looked at, and what cannot be imported is listed.
import.force: Overwrite edits made here
import.force.hint: Without this, whatever was edited since its last import is left as it is.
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
import.large: That is more than 64 MiB. Zip it, choose fewer files, or use catflap import.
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
import.server.hint: The URL name of the server that gets the tools, for a file that names none.
import.uploading: Uploading
import.writing: Writing

problem.import_assets: "of a card's assets, only the main picture is kept"
problem.import_bad_json: "{{.File}}: line {{.Line}} is not valid JSON: {{.Reason}}"
problem.import_binary: "{{.File}}: the file holds NUL bytes, so it is not text or not UTF-8"
problem.import_bomb: "{{.File}}: the zip unpacks to more than the limit of {{.Limit}} MiB"
problem.import_configuration: it looks like a configuration file, which is for catflap apply
problem.import_cut_json: "{{.File}}: the JSON is cut short"
problem.import_cut_png: "{{.File}}: the PNG is cut short"
problem.import_cut_zip: "{{.File}}: the zip is damaged or cut short: {{.Reason}}"
problem.import_edited: "it was edited here, and the file differs too; force the import to overwrite it"
problem.import_escape: "{{.File}}: the path {{.Path}} leads outside its folder"
problem.import_global_book: "it applies to every chat until it is bound to a character"
problem.import_hidden: hidden
problem.import_id: "its id {{.Old}} became {{.New}}"
problem.import_models: "only an administrator can import models"
problem.import_no_files: choose some files or a folder first
problem.import_no_text: "it has no text"
problem.import_not_data: "in NekoBot's folder, but not among its data files"
problem.import_not_utf8: "{{.File}}: the text is not UTF-8; save it as UTF-8 and try again"
problem.import_nothing: "nothing to import ({{.Found}}). Catflap reads {{.Formats}}"
problem.import_other_avatar: "the character has another; force the import to replace it"
problem.import_picture: "a picture with no character card in it"
problem.import_repeat: "repeats a record of {{.File}}"
problem.import_spec_missing: "tool spec {{.Name}} is missing; import the export of tool specs first, or together with this one"
problem.import_too_many: "are more than the limit of {{.Limit}}"
problem.import_totals: "only the totals for each model are imported"
problem.import_unbound: "it is not bound to {{.Name}}, since there is no one such character"
problem.import_unknown: not a kind of file that Catflap imports
problem.import_usage_day: "totals have no date, and are booked on {{.Day}}"
