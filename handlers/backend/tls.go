package backend

import (
	"crypto/tls"
	"runtime"
	"weak"

	"github.com/catflap/catflap/db/model"
)

// WithTLS returns the Client that presents a certificate or trusts a private authority; c itself for nil.
// It shares no connection and no TLS session with a Client of other settings.
func (c *Client) WithTLS(settings *model.TLS) (*Client, error) {
	settings = settings.Tidy()
	if settings == nil {
		return c, nil
	}
	key := model.Digest(settings, nil)
	c.variantMu.Lock()
	defer c.variantMu.Unlock()
	if known, ok := c.variants.Load(key); ok {
		shared := known.(weak.Pointer[Client]).Value()
		if shared != nil {
			return shared, nil
		}
	}
	rules := *c.policy
	rules.tls = rules.tls.Clone()
	rules.tls.ClientSessionCache = tls.NewLRUClientSessionCache(0)
	if err := settings.Configure(rules.tls); err != nil {
		return nil, err
	}
	variant := &Client{Keyring: c.Keyring, policy: &rules, timeout: c.timeout}
	variant.standard = variant.newStandard()
	variant.streaming = variant.newStreaming()
	held := weak.Make(variant)
	c.variants.Store(key, held)
	// A replaced key leaves memory with the last tool that used it.
	runtime.AddCleanup(variant, func(key string) { c.variants.CompareAndDelete(key, held) }, key)
	return variant, nil
}

func (c *Client) closeVariants() {
	for _, held := range c.variants.Range {
		variant := held.(weak.Pointer[Client]).Value()
		if variant != nil {
			variant.Close()
		}
	}
}
