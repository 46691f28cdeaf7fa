backups.state.uploading: Sending the backup to the bucket
bucket.failed: The last backup did not reach the bucket
bucket.failed.hint: Nothing was removed from the bucket. The next try is within 30 minutes.
bucket.keep: Backups to keep in the bucket
bucket.keep.hint: 0 keeps as many as the folder does.
bucket.key_needed: No password unlocks the credentials in these backups. Download the recovery key below, and keep it away from this machine and the bucket.
bucket.newest: Newest in the bucket
bucket.pause: Keep sending paused
bucket.paused: Backups are not being sent to the bucket
bucket.paused.hint: A restore pauses sending, so that a copy cannot prune the original's backups. If this installation replaces the original, untick "Keep sending paused" and save.
bucket.restore: On a new machine, set the same AWS_* variables and run this.
bucket.title: Off-site copy
bucket.unpruned: The backup arrived, but older ones could not be removed
bucket.url: Also send to an S3 bucket
bucket.url.hint: Access comes from the server's AWS_* variables. Keep the bucket private, since only the credentials in a backup are encrypted.
