package account

import (
	"encoding/hex"
	"errors"
	"math"
	"time"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
)

// allowance is a number of wrong passwords, of which one comes back at each interval.
type allowance struct {
	id    string
	burst int
	every time.Duration
}

// guesses are the allowances that one try at a password takes from. They are kept in the database, and so
// hold for all nodes together.
type guesses []allowance

func (s *Service) guessesAt(name, client string) guesses {
	// Keyed, because the name may be a password that was typed in the wrong field.
	id := func(key string) string { return hex.EncodeToString(s.store.Vault().Derive("guesses " + key)) }
	return guesses{
		// The first stops one guesser early, without locking the user out; the second bounds many together.
		{id: id("from " + client + " " + name), burst: 5, every: 30 * time.Second},
		{id: id("at " + name), burst: 50, every: 10 * time.Second},
	}
}

// check refuses a try when an allowance is used up.
func (g guesses) check(tx *db.Tx) error {
	for _, a := range g {
		used, err := tx.RateLimitUsed(a.id, time.Now())
		if err != nil {
			return err
		}
		wait := used - time.Duration(a.burst-1)*a.every
		if wait > 0 {
			return model.Errorf(model.RateLimited, "account.throttled",
				"too many wrong passwords; try again in %.0f s", math.Ceil(wait.Seconds()))
		}
	}
	return nil
}

// spend counts a try before the password is checked, so that parallel guesses gain nothing.
func (g guesses) spend(tx *db.Tx) error {
	if err := g.check(tx); err != nil {
		return err
	}
	for _, a := range g {
		if err := tx.SpendRateLimit(a.id, time.Now(), a.every); err != nil {
			return err
		}
	}
	return tx.ForgetRateLimits(time.Now().Add(-time.Minute))
}

func (g guesses) forgive(tx *db.Tx) (err error) {
	for _, a := range g {
		err = errors.Join(err, tx.ResetRateLimit(a.id))
	}
	return err
}
