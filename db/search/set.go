package search

// PageSize is how many passages one page of a Set covers.
const PageSize = 4096

// Set is a bitmap of passage numbers, in pages. A page that holds none is nil.
type Set [][]byte

// Has reports whether a passage is in the set.
func (s Set) Has(passage int) bool {
	page := uint(passage) / PageSize
	at := uint(passage) % PageSize
	return page < uint(len(s)) && at/8 < uint(len(s[page])) && s[page][at/8]&(1<<(at%8)) != 0
}

// Add puts a passage in the set.
func (s *Set) Add(passage int) {
	page := passage / PageSize
	at := passage % PageSize
	pageOf((*[][]byte)(s), page, PageSize/8)[at/8] |= 1 << (at % 8)
}

// AddPage puts the passages of a stored page in the set.
func (s *Set) AddPage(page int, bits []byte) {
	into := pageOf((*[][]byte)(s), page, PageSize/8)
	for i := range min(len(bits), len(into)) {
		into[i] |= bits[i]
	}
}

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
