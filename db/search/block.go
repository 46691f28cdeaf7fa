package search

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math"
)

// blockBytes keeps a block of rare terms within one page of either database.
const blockBytes = 1900

// Block is a run of terms in ascending order, each with its posting list.
type Block []byte

// posting is one term in one passage. It carries the passage's length, so scoring looks nothing up.
type posting struct {
	passage       int
	count, length uint8
}

// lengthSteps is how many values of a posting's length make a doubling: each is 4% above the last.
const lengthSteps = 16

func packLength(tokens int) uint8 {
	return uint8(min(math.Round(lengthSteps*math.Log2(float64(max(tokens, 1)))), math.MaxUint8))
}

var unpackedLengths = func() (lengths [256]float32) {
	for packed := range lengths {
		lengths[packed] = float32(math.Exp2(float64(packed) / lengthSteps))
	}
	return lengths
}()

// appendPosting encodes the gap from the previous passage, whose low bit says that a count above one follows.
func appendPosting(list []byte, previous int, p posting) []byte {
	gap := uint64(p.passage-previous) << 1
	if p.count == 1 {
		return append(binary.AppendUvarint(list, gap), p.length)
	}
	return append(binary.AppendUvarint(list, gap|1), p.count, p.length)
}

// decode appends the postings of a list whose passages count from base, except those in skip.
func decode(postings []posting, list []byte, base int, skip Set) []posting {
	for at := 0; at < len(list); {
		gap := uint64(list[at])
		size := 1
		if gap >= 0x80 {
			gap, size = binary.Uvarint(list[at:])
		}
		last := at + size + int(gap&1)
		if size <= 0 || last >= len(list) {
			break
		}
		base += int(gap >> 1)
		p := posting{base, 1, list[last]}
		if gap&1 == 1 {
			p.count = list[last-1]
		}
		at = last + 1
		if !skip.Has(base) {
			postings = append(postings, p)
		}
	}
	return postings
}

func (b Block) with(term, list []byte) Block {
	b = append(binary.AppendUvarint(b, uint64(len(term))), term...)
	return append(binary.AppendUvarint(b, uint64(len(list))), list...)
}

// cutField splits off bytes that are preceded by their number.
func cutField(data []byte) (field, rest []byte) {
	length, size := binary.Uvarint(data)
	if size <= 0 || length > uint64(len(data)-size) {
		return nil, nil
	}
	return data[size : size+int(length)], data[size+int(length):]
}

func (b Block) lists() iter.Seq2[[]byte, []byte] {
	return func(yield func(term, list []byte) bool) {
		for rest := []byte(b); len(rest) > 0; {
			var term, list []byte
			term, rest = cutField(rest)
			list, rest = cutField(rest)
			if !yield(term, list) {
				return
			}
		}
	}
}

// Bounds are the first and last terms of a block.
func (b Block) Bounds() (first, last []byte) {
	for term := range b.lists() {
		last = term
		if first == nil {
			first = term
		}
	}
	return first, last
}

// Split separates the terms up to and including last from those after it.
func (b Block) Split(last []byte) (head, tail Block) {
	for tail = b; len(tail) > 0; {
		term, rest := cutField(tail)
		if bytes.Compare(term, last) > 0 {
			break
		}
		_, tail = cutField(rest)
	}
	return b[:len(b)-len(tail)], tail
}

// Run is a block whose passages count from Base.
type Run struct {
	Block Block
	Base  int
}

// Merge joins runs into blocks that count from zero, leaving out the deleted passages.
// Runs that share a term must come in the order of their passages.
func Merge(runs []Run, deleted Set) []Block {
	var blocks []Block
	var block Block
	var postings []posting
	var joined []byte
	entries := entriesOf(runs)
	order := termOrder(len(entries), func(place uint64) []byte { return entries[place].term })
	for i, place := range order {
		e := &entries[place]
		postings = decode(postings, e.list, e.base, deleted)
		if len(postings) == 0 || i+1 < len(order) && bytes.Equal(entries[order[i+1]].term, e.term) {
			continue
		}
		previous := 0
		for _, p := range postings {
			joined = appendPosting(joined, previous, p)
			previous = p.passage
		}
		size := len(e.term) + len(joined)
		if block == nil || len(block)+size > blockBytes {
			blocks = append(blocks, nil)
			block = make(Block, 0, max(size, blockBytes)+2*binary.MaxVarintLen32)
		}
		block = block.with(e.term, joined)
		blocks[len(blocks)-1] = block
		postings = postings[:0]
		joined = joined[:0]
	}
	return blocks
}

type entry struct {
	term, list []byte
	base       int
}

func entriesOf(runs []Run) []entry {
	count := 0
	for _, run := range runs {
		for range run.Block.lists() {
			count++
		}
	}
	entries := make([]entry, 0, count)
	for _, run := range runs {
		for term, list := range run.Block.lists() {
			entries = append(entries, entry{term, list, run.Base})
		}
	}
	return entries
}
