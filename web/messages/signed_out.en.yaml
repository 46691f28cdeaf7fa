signed_out.title: Your form was not saved
signed_out.lead: What you typed is kept while this tab stays open. Reloading this page sends it again.
signed_out.notice: Your sign-in has ended, so nothing was changed. Sign in, come back to this tab, and send the form again.
signed_out.sign_in: Sign in in a new tab
signed_out.send_again: Send the form again
