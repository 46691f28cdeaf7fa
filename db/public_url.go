package db

const publicURLSetting = "public_url"

// PublicURL is that of the server which started last, or "" if it was given none.
func (tx *Tx) PublicURL() (string, error) { return tx.Setting(publicURLSetting) }

// SetPublicURL lets commands print links that clients can use.
func (tx *Tx) SetPublicURL(url string) error {
	stored, err := tx.PublicURL()
	if err != nil || stored == url {
		return err
	}
	return tx.SetSetting(publicURLSetting, url)
}
