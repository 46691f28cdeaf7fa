specs.add_parameter: Add
specs.delete_consequence:
  one: "Its {{.Count}} version goes with it. Old releases that hold it can still be made live."
  other: "Its {{.Count}} versions go with it. Old releases that hold it can still be made live."
specs.description: Description
specs.description.hint: Tell the model what the tool does, and when to use it.
specs.destructive: Destructive
specs.edit_lead: A change is saved as a new version. Each server keeps the version that it has until you move it on.
specs.empty: No tool specs yet
specs.empty.hint: A spec names a tool and its parameters. A server then routes it to your HTTP API.
specs.group: Group
specs.hints: Hints for clients
specs.hints.hint: Such as whether to ask before a call
specs.idempotent: Safe to repeat
specs.lead: "What a model sees of an HTTP tool: its name, description and parameters, in versions."
specs.name: Name
specs.name.hint: "What the model calls: up to 64 letters, digits and _ . -"
specs.new: New tool spec
specs.new_lead: Describe the tool as a model should see it. Its HTTP request is set on each server.
specs.no_parameters: This tool takes no parameters.
specs.open_world: Reaches the outside world
specs.parameters: Parameters
specs.read_only: Read-only
specs.required: Required
specs.restore: Restore this version
specs.saved: "{{.Name}} is at version {{.Version}}."
specs.schema: JSON Schema
specs.schema.hint: Add parameters with the row above, or write any schema here. Clients get it as written, and each call is checked against it.
specs.schema_source: JSON Schema
specs.search: Search tool specs
specs.title: Title for people
specs.type: Type
specs.unsaid: Not set
specs.unused: No server offers it yet. Open a server, and add it as an HTTP tool.
specs.version: Version
specs.versions: Versions
specs.what_changed: What this version changed

route.accept: Accept
route.client_id: Client ID
route.client_secret: Client secret
route.content_type: Content type
route.convert_to.JSON_TO_MULTIPART: A multipart form
route.explode: Explode
route.oauth: OAuth
route.oauth.hint: Get a bearer token with client credentials
route.oauth_scopes: Scopes
route.oauth_scopes.hint: One on each line.
route.style: Style
route.token_url: Token URL
route.token_url.hint: Clear it and the client ID to stop using OAuth.
route.usual: Usual
route.see_services: See where services are looked up
route.add_header: Add a header
route.by_method: As suits the method
route.convert: Send arguments as
route.convert_to.JSON_TO_FORM: A form body
route.convert_to.JSON_TO_URL: The query string
route.convert_to.NONE: A JSON body
route.edit: Edit the route
route.edit_spec: Edit the spec
route.forward: Headers to pass on
route.forward.hint: The caller's headers that reach the API, one on each line.
route.goes_in: Goes in
route.headers: Headers
route.headers.hint: Values are stored encrypted and read as ********. Leave that to keep one; a new host needs it typed again.
route.latest: "v{{.Version}} (latest)"
route.lead: The HTTP request that a call becomes. It is saved to the draft.
route.method: Method
route.more: More options
route.more.hint: Time-out, media types, passed headers and secrets in the URL
route.place.body: A member of the body
route.place.cookie: A cookie
route.place.header: A header
route.place.path: The path only
route.place.query: The query string
route.place.wholeBody: The whole body
route.places: Arguments
route.places.hint: Give one a place of its own, and it is sent only there.
route.protocol: Protocol
route.save: Save to the draft
route.save_and_try: Save and try
route.service: Discovered service
route.service.hint: For a URL that starts with / or has {IP_PORT} as its host
route.service_name: Service name
route.timeout: Time-out
route.title: "Route of {{.Name}}"
route.url: URL
route.url.hint: An argument's name in double braces is replaced by its value, escaped.
route.plain: Not secret
route.plain.hint: Values that results need, such as a tenant id, one on each line. Give the name of a header, variable or parameter, or the piece itself. They are stored in clear.
route.url_secrets: Secrets in the URL
route.url_secrets.hint: Pieces to encrypt, such as a webhook's token, one on each line.
route.value: Value
route.version: Spec version
route.wire_name: Under the name
route.with_the_rest: With the rest

