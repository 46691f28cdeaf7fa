package search

import (
	"bytes"
	"encoding/binary"
	"iter"
)

// PageSize is how many passages one page of a Set covers.
const PageSize = 4096

const pageBytes = PageSize / 8

// Set is a bitmap of passage numbers, in pages. A page that holds none may be nil.
type Set [][]byte

// FullSet has every page that a number of passages needs, each of them full.
func FullSet(passages int) Set {
	s := make(Set, (passages+PageSize-1)/PageSize)
	for page := range s {
		s[page] = bytes.Repeat([]byte{0xff}, pageBytes)
	}
	return s
}

// Has reports whether a passage is in the set.
func (s Set) Has(passage int) bool {
	page := uint(passage) / PageSize
	at := uint(passage) % PageSize
	return page < uint(len(s)) && at/8 < uint(len(s[page])) && s[page][at/8]&(1<<(at%8)) != 0
}

// Add puts a passage in the set.
func (s *Set) Add(passage int) {
	at := passage % PageSize
	s.page(passage / PageSize)[at/8] |= 1 << (at % 8)
}

// AddPage puts the passages of a stored page in the set. The page is a bitmap, or what Pack returned.
func (s *Set) AddPage(page int, stored []byte) {
	bits := s.page(page)
	if len(stored) == pageBytes {
		for i, eight := range stored {
			bits[i] |= eight
		}
		return
	}
	for ; len(stored) >= 2; stored = stored[2:] {
		at := binary.LittleEndian.Uint16(stored) % PageSize
		bits[at/8] |= 1 << (at % 8)
	}
}

// Pack is a page for storing: a list of its passages while that is shorter than its bitmap.
func (s Set) Pack(page int) []byte {
	list := []byte{}
	for at := range s[page : page+1].All() {
		list = binary.LittleEndian.AppendUint16(list, uint16(at))
		if len(list) == pageBytes {
			return s[page]
		}
	}
	return list
}

// All yields the passages in ascending order.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for page, bits := range s {
			for i, eight := range bits {
				for bit := 0; eight>>bit != 0; bit++ {
					if eight>>bit&1 == 1 && !yield(page*PageSize+i*8+bit) {
						return
					}
				}
			}
		}
	}
}

// Intersect takes out the passages that other lacks.
func (s Set) Intersect(other Set) {
	for page, bits := range s {
		if page >= len(other) || other[page] == nil {
			s[page] = nil
			continue
		}
		for i, eight := range other[page][:len(bits)] {
			bits[i] &= eight
		}
	}
}

// Subtract takes out the passages that other has.
func (s Set) Subtract(other Set) {
	for page, bits := range s[:min(len(s), len(other))] {
		for i, eight := range other[page][:min(len(bits), len(other[page]))] {
			bits[i] &^= eight
		}
	}
}

func (s *Set) page(number int) []byte { return pageOf((*[][]byte)(s), number, pageBytes) }

// pageOf makes pages as they are first used, so that memory follows the matches and not the index.
func pageOf[T any](pages *[][]T, page, size int) []T {
	if page >= len(*pages) {
		*pages = append(*pages, make([][]T, page+1-len(*pages))...)
	}
	if (*pages)[page] == nil {
		(*pages)[page] = make([]T, size)
	}
	return (*pages)[page]
}
