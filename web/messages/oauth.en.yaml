oauth.audience: Audience
oauth.audience.hint: What a token must have in aud. Leave it empty for this server's URL.
oauth.failed: "Saved, but the issuer's keys cannot be read: {{.Reason}}"
oauth.issuer: Issuer
oauth.issuer.hint: Exactly as its tokens have it in iss.
oauth.on: OAuth is on
oauth.on.hint: Turning it off ends every token's access at once, and clears these settings. Keys work on.
oauth.remove: Turn OAuth off
oauth.removed: OAuth is off. The server takes only keys.
oauth.save: Save and test
oauth.saved: Saved. The issuer answers, and its tokens are accepted.
oauth.scopes: Scopes
oauth.scopes.hint: Under each of Catflap's scopes, enter the token scope that gives it. One left empty is never given.
oauth.subjects: Only these subjects
oauth.subjects.hint: One sub on each line. When empty, anyone to whom the issuer grants a scope gets in.
oauth.title: Sign-in with an OpenID Connect issuer
oauth.title.hint: For hosted clients that cannot hold a key. Give them the URL above, and they send their user to your issuer.

servers.tab.oauth: OAuth

