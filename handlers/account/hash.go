package account

import (
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"strings"

	"golang.org/x/crypto/argon2"
)

// cost is Argon2id's parameters.
type cost struct {
	memoryKiB, passes uint32
	lanes             uint8
}

var (
	// currentCost is OWASP's recommendation.
	currentCost = cost{memoryKiB: 19 << 10, passes: 2, lanes: 1}
	// maxCost keeps a damaged hash from taking the machine's memory or time.
	maxCost = cost{memoryKiB: 256 << 10, passes: 16, lanes: 16}
)

const (
	hashSize   = 32
	costFormat = "m=%d,t=%d,p=%d"
)

var hashPrefix = fmt.Sprintf("$argon2id$v=%d$", argon2.Version)

// passwordHash is what a PHC string holds.
type passwordHash struct {
	cost
	salt, key []byte
}

func (c cost) hash(password string, salt []byte) passwordHash {
	return passwordHash{c, salt, argon2.IDKey([]byte(password), salt, c.passes, c.memoryKiB, c.lanes, hashSize)}
}

func (c cost) allowed() bool {
	return c.memoryKiB <= maxCost.memoryKiB && c.passes >= 1 && c.passes <= maxCost.passes &&
		c.lanes >= 1 && c.lanes <= maxCost.lanes
}

// weak goes by memory times passes, since one can be traded for the other.
func (c cost) weak() bool { return c.memoryKiB*c.passes < currentCost.memoryKiB*currentCost.passes }

func newHash(password string, salt []byte) passwordHash { return currentCost.hash(password, salt) }

func (h passwordHash) String() string {
	encode := base64.RawStdEncoding.EncodeToString
	return hashPrefix + fmt.Sprintf(costFormat+"$%s$%s", h.memoryKiB, h.passes, h.lanes, encode(h.salt), encode(h.key))
}

func parseHash(text string) (h passwordHash, ok bool) {
	rest, ours := strings.CutPrefix(text, hashPrefix)
	parts := strings.Split(rest, "$")
	if !ours || len(parts) != 3 {
		return h, false
	}
	if _, err := fmt.Sscanf(parts[0], costFormat, &h.memoryKiB, &h.passes, &h.lanes); err != nil {
		return h, false
	}
	// A damaged salt or key matches nothing.
	h.salt, _ = base64.RawStdEncoding.DecodeString(parts[1])
	h.key, _ = base64.RawStdEncoding.DecodeString(parts[2])
	return h, h.allowed()
}

// passwordMatches takes as long for an empty hash as for a real one, so that timing reveals no user names.
func passwordMatches(password, text string) bool {
	stored, ok := parseHash(text)
	if !ok {
		stored = passwordHash{cost: currentCost}
	}
	return subtle.ConstantTimeCompare(stored.hash(password, stored.salt).key, stored.key) == 1
}
