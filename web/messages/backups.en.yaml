backups.delete_consequence: "The file is removed from the backup folder. Backups left: {{.Others}}."
backups.download: Download
backups.download_snapshot: Download a snapshot
backups.empty: No saved backups yet
backups.empty.hint: Calls go on while one is made. A backup that you start yourself is kept until you delete it.
backups.enabled: Back up on a schedule
backups.enabled.hint: An older one is removed only after a new one is verified.
backups.every: Hours apart
backups.file: File
backups.folder: Folder
backups.keep: Backups to keep
backups.key: Recovery key
backups.key_needed: No password unlocks this backup's credentials. Download this key too, and put it beside the backup to restore.
backups.kind: Kind
backups.latest: Status
backups.lead: A backup holds every namespace, user and setting, but not the call log. Credentials in it stay encrypted.
backups.manual: By hand
backups.newest: Newest backup
backups.next: Next backup
backups.none: None yet
backups.nothing_pruned: No older backup was removed.
backups.off: The schedule is off
backups.refresh: Refresh
backups.restore: To restore
backups.restore.hint: Stop Catflap, and run this where the file is, with --data if you serve with it. It asks for an administrator's password if it needs one.
backups.run: Back up now
backups.same_disk: To outlive this disk, send backups to a bucket, or link the folder to another disk.
backups.schedule: Schedule
backups.schedule_saved: Saved the schedule.
backups.scheduled: On schedule
backups.size: Size
backups.soon: Within a minute
backups.state.copying: Copying the database
backups.state.done: The last backup was saved and verified
backups.state.failed: The last backup failed
backups.state.verifying: Verifying the copy
backups.took: "took {{.Time}}"
backups.unreadable: "The backup folder cannot be read: {{.Reason}}"

