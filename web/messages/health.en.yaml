health.backup_elsewhere: The last backup is not in this folder
health.backup_elsewhere.hint: It has been deleted or moved, or another node saved it in a folder of its own.
health.failing: "Upstream {{.Name}} is failing, so its tools may not work"
health.last_contact: Last contact
health.enter_again: They were saved under an earlier secret key. Enter them again.
health.unreadable: These credentials cannot be decrypted
health.key_lost: The secret key is lost
