openapi.base_url: Base URL
openapi.base_url.hint: Where the API is. Left empty, it is the one you gave before, or else the document's address.
openapi.client_id: Client ID
openapi.client_secret: Client secret
openapi.continue: Continue
openapi.credentials: Credentials
openapi.credentials.hint: Stored encrypted. When importing again, leave them empty to keep those that the tools have.
openapi.exclude: Leave out
openapi.exclude.hint: Written the same way; these win.
openapi.file: File
openapi.file.hint: OpenAPI 3.0 or 3.1, or Swagger 2, as JSON or YAML.
openapi.headers: Other headers
openapi.headers.hint: "Sent with every call. One on each line, as Name: value."
openapi.include: Choose by pattern
openapi.include.hint: Names or paths, one on each line, with * for any text.
openapi.kind.apiKey: "API key ({{.Place}})"
openapi.kind.basic: Basic authentication
openapi.kind.bearer: Bearer token
openapi.kind.oauth: OAuth client credentials
openapi.kind.unsupported: Catflap cannot sign in this way; use a header.
openapi.lead: Each operation of the document becomes a tool. You choose which, and see a preview first.
openapi.open_server: Open the server
openapi.operations: Operations
openapi.operations.hint: With no tag or pattern chosen, all are imported. Each tool takes up some of the agent's context.
openapi.options_lead: Choose the operations and how to reach the API, then preview.
openapi.overwrite: Overwrite tools that were made or edited by hand
openapi.overwrite.hint: This also clears the time-out and the forwarded headers, if you leave them empty.
openapi.password: Password
openapi.prefix: Prefix
openapi.prefix.hint: Put before each tool's name.
openapi.ready_token: Or an access token
openapi.rename: Rename the tools of an earlier import
openapi.rename.hint: They get the prefix above, or none if it is empty. Switches, denials and overrides follow them; a key that allows a tool by name needs the new name.
openapi.server: Server
openapi.server.hint: Its URL name. A server that does not exist is created.
openapi.tags: Choose by tag
openapi.target: Server and address
openapi.target.hint: When importing again, a setting left empty stays as it was.
openapi.title: Import an OpenAPI document
openapi.token: Token
openapi.token_url: Token URL
openapi.unchosen: "Operations not chosen: {{.Number}}"
openapi.url: Or a URL
openapi.url.hint: Catflap fetches it once. No other file or host that it refers to is read.
openapi.username: User name

