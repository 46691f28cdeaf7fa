package apply

import (
	"context"
	"slices"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/secret"
)

// SealStored seals, once, the secrets that 0.1.0 did not recognise. The fingerprints by which apply and the
// imports tell edits follow, so that none of it counts as one. While the secret key is lost, it waits.
func SealStored(ctx context.Context, store *db.Store) error {
	vault := store.Vault()
	if vault.Lost() != nil {
		return nil //nolint:nilerr // A later start tries again.
	}
	return store.Once(ctx, "tokens_sealed", func(tx *db.Tx) error {
		resealer := secret.NewResealer(vault)
		servers, err := tx.EveryServer()
		if err != nil {
			return err
		}
		for i := range servers {
			if err := resealServer(tx, resealer, &servers[i]); err != nil {
				return err
			}
		}
		if err := resealUpstreams(tx, resealer); err != nil {
			return err
		}
		if err := sealModelURLs(tx, vault); err != nil {
			return err
		}
		if err := sealNacosURLs(tx, vault); err != nil {
			return err
		}
		return tx.RewriteAuditURLs(secret.MaskText)
	})
}

func resealServer(tx *db.Tx, resealer *secret.Resealer, server *model.Server) error {
	releases, err := tx.Releases(server.ID)
	if err != nil {
		return err
	}
	changed := false
	for _, release := range append(releases, model.Release{Number: model.Draft}) {
		before, err := tx.Bindings(server.ID, release.Number)
		if err != nil {
			return err
		}
		after := slices.Clone(before)
		for i := range after {
			if err := resealer.Route(&after[i]); err != nil {
				return err
			}
			if registry.SameBinding(&before[i], &after[i]) {
				continue
			}
			changed = true
			after[i].Imported = strings.Replace(after[i].Imported, toolDigest(&before[i]), toolDigest(&after[i]), 1)
			if err := tx.RewriteBinding(server.ID, release.Number, i, &after[i]); err != nil {
				return err
			}
		}
		// An apply leaves the draft and the live release alike.
		server.AppliedDigest = strings.Replace(server.AppliedDigest,
			registry.ServerDigest(server, before, before), registry.ServerDigest(server, after, after), 1)
	}
	if !changed {
		return nil
	}
	return tx.SaveServer(server)
}

func resealUpstreams(tx *db.Tx, resealer *secret.Resealer) error {
	listed, err := tx.UpstreamRevisions()
	if err != nil {
		return err
	}
	for _, entry := range listed {
		u, err := tx.Upstream(entry.Namespace, entry.Name)
		if err != nil {
			return err
		}
		before := registry.UpstreamDigest(&u)
		if err := resealer.Upstream(&u); err != nil {
			return err
		}
		u.AppliedDigest = strings.Replace(u.AppliedDigest, before, registry.UpstreamDigest(&u), 1)
		if err := tx.SaveUpstream(&u); err != nil {
			return err
		}
	}
	return nil
}

func sealModelURLs(tx *db.Tx, vault *db.Vault) error {
	models, err := tx.EveryModelURL()
	if err != nil {
		return err
	}
	for _, m := range models {
		if secret.HasMask(m.BaseURL) {
			continue
		}
		sealed, err := secret.BaseURL{}.Replace(vault, m.BaseURL)
		if err != nil {
			return err
		}
		m.BaseURL = sealed.URL
		m.SealedURL = sealed.Sealed
		if err := tx.RewriteModelURL(&m); err != nil {
			return err
		}
	}
	return nil
}

func sealNacosURLs(tx *db.Tx, vault *db.Vault) error {
	registries, err := tx.EveryNacos()
	if err != nil {
		return err
	}
	for _, nacos := range registries {
		if secret.HasMask(nacos.URL) {
			continue
		}
		sealed, err := secret.BaseURL{}.Replace(vault, nacos.URL)
		if err != nil {
			return err
		}
		nacos.URL = sealed.URL
		nacos.SealedURL = sealed.Sealed
		if err := tx.SaveNacos(&nacos); err != nil {
			return err
		}
	}
	return nil
}
