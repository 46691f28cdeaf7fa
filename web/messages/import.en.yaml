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
import.format.knowledge.hint: Markdown, text, HTML, PDF, DOCX, CSV and source files.
import.format.nekobot: NekoBot
import.format.nekobot.hint: Its whole folder, with chats, characters, world books, memories, knowledge, models and usage.
import.format.tools: Tools
import.format.tools.hint: OpenAPI documents, r-nacos exports, and a client's mcpServers JSON.
import.formats: What can be imported
import.formats.hint: Files are recognised by their content.
import.kind: Kind
import.large: That is more than 64 MiB. Zip it, choose fewer files, or use catflap import.
import.lead: Bring what you already have. You see a preview first, and repeating an import makes no duplicates.
import.lost: The connection was lost. Preview again to see whether anything is left to import.
import.more:
  one: "{{.Count}} more line is not shown; catflap import prints them all."
  other: "{{.Count}} more lines are not shown; catflap import prints them all."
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

