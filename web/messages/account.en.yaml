account.change_password: Change password
account.change_password.hint: You stay signed in here, and are signed out everywhere else.
account.create_administrator: Create the administrator
account.current_password: Current password
account.first_password: Password
account.first_password.hint: At least 8 characters.
account.forgot: Forgot your password? On the server, run
account.name: User name
account.needs_setup: There is no administrator yet. Open the set-up link that Catflap printed when it started.
account.new_password: New password
account.new_password.hint: At least 8 characters.
account.password: Password
account.password_changed: Your password is changed.
account.repeat_password: Repeat the password
account.setup: Welcome to Catflap
account.setup.hint: Create the first administrator. This link works only once.
account.sign_in: Sign in
account.sign_in_title: Sign in to Catflap
account.sign_in_title.hint: One door for all of your agent's tools.
account.sign_out: Sign out
account.signed_out: You are signed out.
account.welcome: "Welcome, {{.Name}}. Catflap is ready."

role.administrator: Administrator
role.administrator.hint: Does everything, including keys, models, users and backups.
role.editor: Editor
role.editor.hint: Also edits and publishes servers, changes agent data and calls tools.
role.member: Member
role.member.hint: Sees only their own page, with the servers that access rules open to them.
role.viewer: Viewer
role.viewer.hint: Reads servers, tools and agent data, and changes nothing.

users.delete_consequence: They are signed out everywhere at once, their keys are revoked, and the access rules that name them are removed. What they shared stays, and so does their name in the audit trail.
users.disabled: Disabled
users.disabled.hint: They cannot sign in, and their keys and clients are refused, until you enable them again.
users.groups: Groups
users.groups.hint: One on each line. A server's access rules open it to a group.
users.last_sign_in: Last sign-in
users.lead: The people who can sign in. A role decides what they may do in this console, and a server's access rules what they may call.
users.new: New user
users.password_was_reset: "{{.Name}} has a new password."
users.reset_lead: "{{.Name}} will be signed out everywhere."
users.reset_password: Reset password
users.role: Role
users.role_lead: A role holds in every namespace. Changing it signs the user out everywhere.
users.search: Search users and groups
users.you: (you)

