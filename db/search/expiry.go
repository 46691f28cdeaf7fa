package search

import "encoding/binary"

// Expiries lists when the passages of one page expire.
type Expiries []byte

// expiryBytes is a passage's place in the page, and its time.
const expiryBytes = 2 + 8

// With adds a passage.
func (e Expiries) With(passage int, at int64) Expiries {
	e = binary.LittleEndian.AppendUint16(e, uint16(passage%PageSize))
	return binary.LittleEndian.AppendUint64(e, uint64(at))
}

// AddExpired puts in the set those passages of a page whose time has come.
func (s *Set) AddExpired(page int, list Expiries, now int64) {
	bits := s.page(page)
	for ; len(list) >= expiryBytes; list = list[expiryBytes:] {
		if int64(binary.LittleEndian.Uint64(list[2:])) <= now {
			at := binary.LittleEndian.Uint16(list) % PageSize
			bits[at/8] |= 1 << (at % 8)
		}
	}
}
