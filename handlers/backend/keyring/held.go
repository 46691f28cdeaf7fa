package keyring

import (
	"context"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend"
	"github.com/catflap/catflap/handlers/backend/oauthclient"
	"github.com/catflap/catflap/handlers/secret"
)

var bearer = model.TokenPlace{Header: "Authorization", Prefix: "Bearer "}

// held is a grant in memory. It never changes.
type held struct {
	model.Grant
	connection *model.Connection
	state      model.GrantState
	life       context.Context
	end        context.CancelFunc
	// open decrypts at the first use.
	open func() (*opened, error)
}

type opened struct {
	backend.Connected
	session oauthclient.Session
}

// hold keeps what it can of the grant's earlier form, which may be nil.
func (k *Keyring) hold(c *model.Connection, grant model.Grant, earlier *held) *held {
	h := &held{Grant: grant, connection: c, state: c.StateOf(&grant)}
	if earlier == nil || earlier.ID != grant.ID || earlier.connection.Revision != c.Revision {
		h.life, h.end = context.WithCancel(context.Background())
	} else {
		h.life = earlier.life
		h.end = earlier.end
		if earlier.Version == grant.Version {
			h.open = earlier.open
			return h
		}
	}
	h.open = sync.OnceValues(func() (*opened, error) { return h.decrypt(k.store.Vault()) })
	return h
}

func (h *held) name() backend.ConnectionName {
	return backend.ConnectionName{Namespace: h.connection.Namespace, Name: h.connection.Name}
}

func (h *held) decrypt(vault *db.Vault) (*opened, error) {
	session, err := Open[oauthclient.Session](vault, h.Sealed)
	if err != nil {
		return nil, err
	}
	place := bearer
	if h.connection.Token != nil && *h.connection.Token != (model.TokenPlace{}) {
		place = *h.connection.Token
	}
	o := &opened{session: session, Connected: backend.Connected{
		Connection: h.name(), Owner: h.Owner, Place: place, Value: place.Prefix + session.AccessToken,
		Scrubber: secret.ForValue("token", session.AccessToken), Life: h.life,
	}}
	for _, address := range h.connection.Origins {
		origin, err := backend.OriginOfURL(address)
		if err != nil {
			return nil, err
		}
		o.Origins = append(o.Origins, origin)
	}
	return o, nil
}

// Seal encrypts a value as JSON.
func Seal[T any](vault *db.Vault, value T) ([]byte, error) {
	plain, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return vault.Seal(plain)
}

// Open undoes Seal.
func Open[T any](vault *db.Vault, sealed []byte) (value T, err error) {
	plain, err := vault.Open(sealed)
	if err != nil {
		return value, err
	}
	err = json.Unmarshal(plain, &value)
	return value, err
}
