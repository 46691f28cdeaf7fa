package model

// BackupUpload is how sending backups to the present bucket has gone.
type BackupUpload struct {
	// URL is the last backup that arrived, which was taken at BackupAt.
	URL      string `json:"url,omitzero"`
	BackupAt Time   `json:"backupAt,omitzero"`
	TriedAt  Time   `json:"triedAt"`
	// Error is the English of Reason, which is why the latest attempt failed.
	Error  string `json:"error,omitzero"`
	Reason Phrase `json:"-"`
	// PruneError is the English of PruneReason, which is why older backups are still in the bucket.
	PruneError  string `json:"pruneError,omitzero"`
	PruneReason Phrase `json:"-"`
}

// Failed reports whether the latest attempt did.
func (u BackupUpload) Failed() bool { return u.Error != "" }

// SetProblems replaces those of the attempt before. Either may be nil.
func (u *BackupUpload) SetProblems(sending, pruning error) {
	u.Reason = Phrase{}
	u.PruneReason = Phrase{}
	if sending != nil {
		u.Reason = PhraseOf(sending)
	}
	if pruning != nil {
		u.PruneReason = PhraseOf(pruning)
	}
	u.Error = u.Reason.Text
	u.PruneError = u.PruneReason.Text
}
