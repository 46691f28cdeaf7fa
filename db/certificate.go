package db

import (
	"context"
	"encoding/base64"
)

const certificatePrefix = "certificate "

// Certificate returns what SaveCertificate stored, or nil. One that the secret key no longer opens
// counts as absent, since another can be issued.
func (s *Store) Certificate(ctx context.Context, name string) ([]byte, error) {
	stored, err := Get(ctx, s, func(tx *Tx) (string, error) { return tx.Setting(certificatePrefix + name) })
	if err != nil {
		return nil, err
	}
	sealed, _ := base64.StdEncoding.DecodeString(stored)
	plain, _ := s.Vault().Open(sealed)
	return plain, nil
}

// SaveCertificate seals a certificate or a key that was made for ACME, where every node finds it.
func (s *Store) SaveCertificate(ctx context.Context, name string, plain []byte) error {
	sealed, err := s.Vault().Seal(plain)
	if err != nil {
		return err
	}
	return s.Write(ctx, func(tx *Tx) error {
		return tx.SetSetting(certificatePrefix+name, base64.StdEncoding.EncodeToString(sealed))
	})
}

// DeleteCertificate removes what SaveCertificate stored.
func (s *Store) DeleteCertificate(ctx context.Context, name string) error {
	return s.Write(ctx, func(tx *Tx) error {
		return tx.deleteSetting(certificatePrefix + name)
	})
}
