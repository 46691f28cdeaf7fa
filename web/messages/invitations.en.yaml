invitations.accept: Create my account
invitations.another: Invite someone else
invitations.any_name: They choose
invitations.by: Invited by
invitations.create: Make the link
invitations.days: Days for which the link works
invitations.empty: No open invitations
invitations.empty.hint: An invitation is listed until it is used or expires.
invitations.join: You are invited to Catflap
invitations.join.hint: Create your account. This link works only once.
invitations.joined: Welcome, {{.Name}}.
invitations.lead: A link with which one person makes their own account, in the role and groups that you choose.
invitations.made: The invitation is ready
invitations.name: User name
invitations.name.hint: Leave it empty to let them choose.
invitations.new: Invite someone
invitations.shown_once: Send this link to one person. Whoever opens it first gets the account, and it is not shown again.
invitations.title: Invitations
invitations.was_revoked: The invitation is revoked.
