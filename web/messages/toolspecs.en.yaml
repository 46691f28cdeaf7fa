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
route.url_secrets: Secrets in the URL
route.url_secrets.hint: Pieces to encrypt, such as a webhook's token, one on each line.
route.value: Value
route.version: Spec version
route.wire_name: Under the name
route.with_the_rest: With the rest

problem.route_argument_in_host: "can take an {{.Template}} only in its path or query, not in its host or port"
problem.route_cookie_name: needs a cookie name without spaces or punctuation
problem.route_header_name: has a header name that is empty, or holds a space, colon or other such character
problem.route_header_reserved: "cannot set {{.Name}}, which belongs to the connection"
problem.route_header_twice: "has {{.Name}} twice"
problem.route_header_value: "has a line break or other control character in the value of {{.Name}}"
problem.route_host: should have a valid host, as in https://api.example.com/path
problem.route_media_type: should be a media type, such as text/plain
problem.route_multipart_type: cannot be set for a multipart form, whose type names its boundary
problem.route_new_host: has a new Host, which is a new destination; where a value is masked, enter it again
problem.route_open_braces: "has a {{.Open}} that is not followed by an argument's name and {{.Close}}"
problem.route_port: should have a port from 1 to 65535
problem.route_scheme: should start with http:// or https://, or with / for a discovered service
problem.route_single_brace: "has a single { in its path; write an argument as {{.Template}}"
problem.route_style_file: file needs the convertType JSON_TO_MULTIPART, or an argument that is the wholeBody
problem.route_style_json: applies to the members of a form, and this body is JSON
problem.route_style_place: "{{.Style}} does not apply in the {{.Place}}"
problem.route_token_url: should be a full URL with no password in it, as in https://auth.example.com/token
problem.route_whole_body: has one argument as the whole body, so no other can go in the body
problem.spec_bad_part: "is not a valid JSON Schema: at {{.Place}}: {{.Reason}}"
problem.spec_changed: "tool spec {{.Name}} was changed by someone else meanwhile; read it again"
problem.spec_outside: "refers to {{.Reference}}; a $ref or $schema must stay inside the schema"
problem.spec_taken: "group {{.Group}} already has a tool spec {{.Name}}"
problem.spec_not_schema: "is not a valid JSON Schema: {{.Reason}}"
problem.spec_not_object: "should have \"type\": \"object\", because a tool's arguments are an object"
problem.route_mask: is masked, but no value is stored for this place and destination; enter it again
problem.route_no_host: has no host, so serviceName must name the service to call
problem.route_needs_place: is needed to send the argument under another name
problem.route_path: "goes in the path, but the URL's path has no {{.Template}}"
problem.route_duration: should be a duration with its unit, such as 30s or 2m
