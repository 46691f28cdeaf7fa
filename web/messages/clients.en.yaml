clients.client: Client
clients.destination: Returns to
clients.empty: No client is signed in
clients.empty.hint: Paste a server's URL into your client, and it will ask you to sign in.
clients.lead: These clients act as you. One that you revoke stops at once, and must sign in again.
clients.renewed: Last renewed
clients.since: Signed in
clients.tab: Clients
clients.was_revoked: "{{.Name}} is signed out."
consent.account: Account
consent.allow: Allow
consent.caution: Allow it only if you have just started this sign-in yourself. It acts within your access, also when that changes. You can revoke it on My page.
consent.deny: Deny
consent.lead: "{{.Client}} asks to use the server {{.Server}} as you."
consent.local: A program on this computer
consent.published: Described by {{.Host}}
consent.refused: This client cannot sign in
consent.refused_lead: "{{.Client}} has been given nothing."
consent.return: Return to the client
consent.rights: It may
consent.scope.admin: Do anything in the namespace, and make keys
consent.scope.registry.read: Read the configuration and logs
consent.scope.registry.write: Read the configuration and logs, and change and publish servers
consent.scope.tools.call: Call the server's tools
consent.scope.web.read: Read memories, chats and knowledge
consent.scope.web.write: Read and change memories, chats and knowledge
consent.title: Allow this client?
consent.unverified: It chose this name itself
