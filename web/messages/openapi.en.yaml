openapi.base_url: Base URL
openapi.base_url.hint: Where the API is. Left empty, the document's address is used.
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
openapi.password: Password
openapi.prefix: Prefix
openapi.prefix.hint: Put before each tool's name.
openapi.ready_token: Or an access token
openapi.server: Server
openapi.server.hint: Its URL name. A server that does not exist is created.
openapi.tags: Choose by tag
openapi.target: Server and address
openapi.title: Import an OpenAPI document
openapi.token: Token
openapi.token_url: Token URL
openapi.unchosen: "Operations not chosen: {{.Number}}"
openapi.url: Or a URL
openapi.url.hint: Catflap fetches it once. No other file or host that it refers to is read.
openapi.username: User name

problem.openapi_base_url: "should be a full URL, as in {{.Example}}"
problem.openapi_basic: takes a username and a password
problem.openapi_by_hand: the server's tool of this name was made or edited by hand; overwrite replaces it
problem.openapi_dangling: "$ref {{.Reference}} names nothing in the document"
problem.openapi_edited: it was edited by hand since it was imported; overwrite replaces it
problem.openapi_empty: "{{.File}}: it describes no operations; is the file complete?"
problem.openapi_gone: the document has no tool of this name any more; it is kept
problem.openapi_header: "should each be written as Name: value"
problem.openapi_needs_key: clients need a key to it
problem.openapi_no_address: is required, because the document does not give the API's full address
problem.openapi_no_document: choose a file or give a URL first
problem.openapi_no_token_url: is required, because the document has none for client credentials
problem.openapi_no_tool: "no operation became a tool: {{.Reason}}"
problem.openapi_not_chosen: not chosen
problem.openapi_oauth: takes a clientId with a clientSecret, or else a token
problem.openapi_other_file: "{{.File}}: it is not an OpenAPI document: it has no \"openapi\" or \"swagger\" field"
problem.openapi_other_title: the server's tool of this name is from a document with another title; overwrite replaces it
problem.openapi_outside: "$ref {{.Reference}} leads outside the document, and no other file or host is read; bundle the document into one file"
problem.openapi_unpublished: not published, because its draft has other unpublished changes; publish it to offer these tools
problem.openapi_unreadable: "{{.File}}: it is not valid JSON or YAML: {{.Reason}}"
problem.openapi_unsigned: "credentials were not given for {{.Number}} of its operations, which ask for {{.Schemes}}"
