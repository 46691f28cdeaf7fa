nav.sso: Single sign-on
sso.client_id: Client ID
sso.client_secret: Client secret
sso.continue: Continue to the provider
sso.failed: "Saved, but it does not work yet: {{.Reason}}"
sso.groups: Groups from it
sso.groups_claim: Groups claim
sso.groups_claim.hint: Such as groups. It is read at each sign-in.
sso.join: Who may join
sso.join.hint: A newcomer who meets any of these gets a member's account. With none, only linked users can sign in.
sso.join_domains: E-mail domains
sso.join_domains.hint: One on each line. Only verified addresses count.
sso.join_everyone: Anyone whom the provider signs in
sso.join_everyone.hint: Not for a provider at which strangers can register.
sso.join_groups: Groups
sso.join_groups.hint: One on each line.
sso.lead: People sign in to the console, and from their MCP clients, through your OpenID Connect provider. Passwords keep working.
sso.link_add: Add a link
sso.link_added: The link is added.
sso.link_own: Link your account
sso.link_own.hint: Confirm your password, then sign in at the provider. After that, either one signs you in here.
sso.link_removed: The link is removed.
sso.linked: Your account is linked.
sso.links: Linked accounts
sso.links.hint: Whoever has one of these subjects at its issuer is this user.
sso.name: Name on the button
sso.name.hint: The issuer's host when empty.
sso.off: Single sign-on is not set up
sso.off.hint: An administrator can turn it on.
sso.register: Redirect URL
sso.register.hint: Register Catflap at your provider as a web application with this address.
sso.remove: Turn off
sso.remove_title: Turn off single sign-on?
sso.remove_consequence: Its settings are deleted. People who have no password can no longer sign in. Accounts and their links stay.
sso.removed: Single sign-on is off.
sso.saved: Saved. The provider answers; sign in once to test the client ID and secret.
sso.scopes: More scopes
sso.scopes.hint: Beside openid, profile and email. One on each line.
sso.sign_in: Sign in with {{.Name}}
sso.subject: Subject
sso.subject.hint: The sub of their tokens. A refused sign-in shows it.
sso.unlink: Unlink
sso.no_password: You sign in through a provider, and have no password here. An administrator can give you one.
oauth.groups_claim: Groups claim
oauth.groups_claim.hint: Where a token lists its groups, for this server's access rules.
