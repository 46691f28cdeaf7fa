health.answered: answered
health.backup_elsewhere.hint: It has been deleted or moved, or another node saved it in a folder of its own.
health.backup_elsewhere: The last backup is not in this folder
health.deleted: "Upstream {{.Name}} has been deleted, so its tools are missing"
health.enter_again: They were saved under an earlier secret key. Enter them again.
health.failed: failed
health.failing: "Upstream {{.Name}} is failing, so its tools may not work"
health.key_lost: The secret key is lost
health.last_contact: Last contact
health.no_contact: None from this node yet
health.unreadable: These credentials cannot be decrypted
