package backend

import "testing"

func TestLinkLocalAddressesAreRefused(t *testing.T) {
	for address, refused := range map[string]bool{
		"169.254.0.1:80": true, "[::ffff:169.254.7.7]:80": true, "[fe80::1%eth0]:443": true, "[ff02::1]:80": true,
		"127.0.0.1:80": false, "10.0.0.1:80": false, "169.255.0.1:80": false, "[::1]:80": false,
	} {
		if got := newPolicy(Options{}).checkAddress(address) != nil; got != refused {
			t.Errorf("%s: refused is %v", address, got)
		}
	}
}

func TestRedirectRule(t *testing.T) {
	plain, secure := Origin{"http", "api.test:80"}, Origin{"https", "api.test:443"}
	if !sameHost(plain, secure) || sameHost(secure, plain) ||
		sameHost(plain, Origin{"http", "api.test:81"}) || sameHost(plain, Origin{"https", "other.test:443"}) {
		t.Error("only the step up to https on the same host should be allowed")
	}
}
