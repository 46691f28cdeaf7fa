package keyring

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/backend/oauthclient"
	"github.com/catflap/catflap/handlers/secret"
)

const (
	// leaseMargin is how much longer than its request a process may take to store a refreshed token.
	leaseMargin = 10 * time.Second
	leasePoll   = 50 * time.Millisecond
)

// renewed returns the credential that follows h's. Many servers end a sign-in whose refresh token comes
// twice, so calls share one attempt, and processes take a lease in the database.
func (k *Keyring) renewed(ctx context.Context, h *held) (*backend.Connected, error) {
	attempt := k.renewals.DoChan(h.ID+"/"+strconv.FormatInt(h.Version, 10), func() (any, error) {
		if !k.enter() {
			return nil, backend.Cancelled()
		}
		defer k.background.Done()
		// Other calls wait for the same token, so this one's cancellation must not stop the request for it.
		ctx := context.WithoutCancel(ctx)
		if err := k.renew(ctx, h); err != nil {
			return nil, err
		}
		return k.read(ctx)
	})
	select {
	case <-ctx.Done():
		return nil, backend.Cancelled()
	case outcome := <-attempt:
		if outcome.Err != nil {
			return nil, outcome.Err
		}
		next, err := k.usable(outcome.Val.(*snapshot), h.name(), h.Owner)
		if err != nil {
			return nil, err
		}
		o, err := next.open()
		if err != nil {
			return nil, err
		}
		return &o.Connected, nil
	}
}

// enter makes Close wait for the caller, unless it has begun.
func (k *Keyring) enter() bool {
	k.reading.Lock()
	defer k.reading.Unlock()
	if k.life.Err() == nil {
		k.background.Add(1)
	}
	return k.life.Err() == nil
}

func (k *Keyring) renew(ctx context.Context, h *held) error {
	o, err := h.open()
	if err != nil {
		return err
	}
	lapse := func(grant *model.Grant) { grant.Lapsed = true }
	session := o.session
	if session.RefreshToken == "" {
		return k.update(ctx, h, lapse)
	}
	if len(h.connection.SealedSecret) > 0 { // The administrator may have replaced it since the sign-in.
		session.Client.Secret, err = secret.RevealValue(k.store.Vault(), h.connection.SealedSecret)
		if err != nil {
			return err
		}
	}
	leased, err := k.lease(ctx, h)
	if !leased {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, k.backends.Timeout())
	defer cancel()
	session, err = session.Refresh(limited, k.backends.TokenClient())
	if h.endsWith(err) {
		k.log.Info("a sign-in has ended", "connection", h.connection.Name, "reason", err)
		return k.update(ctx, h, lapse)
	}
	if err != nil {
		_ = k.update(ctx, h, func(grant *model.Grant) { grant.LeasedUntil = 0 }) // Else it runs out by itself.
		return model.Errorf(model.BackendError, "keyring.refresh_failed",
			"the token of connection %s could not be refreshed: %s", h.connection.Name, err)
	}
	sealed, err := Seal(k.store.Vault(), session)
	if err != nil {
		return err
	}
	return k.update(ctx, h, func(grant *model.Grant) {
		grant.Version++
		grant.Sealed = sealed
		grant.LeasedUntil = 0
	})
}

// endsWith reports whether a refresh has failed for good. A configured client that is refused is the
// administrator's to mend, and must not sign everyone out.
func (h *held) endsWith(err error) bool {
	failure, ok := errors.AsType[*oauthclient.TokenError](err)
	return ok && failure.Refused && (failure.Code != "invalid_client" || h.connection.OAuth.ClientID == "")
}

// lease waits for the right to refresh h. It reports false once another process has dealt with it.
func (k *Keyring) lease(ctx context.Context, h *held) (leased bool, err error) {
	for {
		settled := false
		err := k.store.Write(ctx, func(tx *db.Tx) error {
			grant, err := tx.ConnectionGrant(h.ConnectionID, h.Owner)
			settled = grant == nil || grant.ID != h.ID || grant.Version != h.Version || grant.Lapsed
			leased = !settled && grant.LeasedUntil < model.Now()
			if !leased {
				return err
			}
			grant.LeasedUntil = model.Now().Add(k.backends.Timeout() + leaseMargin)
			return tx.LeaseConnectionGrant(grant)
		})
		if err != nil || settled || leased {
			return leased && err == nil, err
		}
		select {
		case <-k.life.Done():
			return false, backend.Cancelled()
		case <-time.After(leasePoll):
		}
	}
}

// update changes h's stored grant, unless its owner has disconnected or connected anew.
func (k *Keyring) update(ctx context.Context, h *held, change func(*model.Grant)) error {
	defer k.Refresh(ctx)
	return k.store.Write(ctx, func(tx *db.Tx) error {
		grant, err := tx.ConnectionGrant(h.ConnectionID, h.Owner)
		if grant == nil || grant.ID != h.ID {
			return err
		}
		change(grant)
		return tx.SaveConnectionGrant(grant)
	})
}
