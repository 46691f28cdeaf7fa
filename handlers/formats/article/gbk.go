package article

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/simplifiedchinese"
)

// The first bytes of GBK's rows. The 3,755 everyday characters lie from firstCommon to lastCommon.
const (
	punctuationRow = 0xA1
	fullWidthRow   = 0xA3
	firstCommon    = 0xB0
	lastCommon     = 0xD7
	// lastHangul ends the rows that Korean and Big5 fill with their own everyday characters.
	lastHangul = 0xC8
	// firstColumn is the lowest second byte in those rows; a lower one is of a rare character.
	firstColumn = 0xA1
)

// FromGBK decodes Chinese as Excel on Windows saves it. Most other encodings also decode as GBK, to nonsense,
// so it takes only a text that is nine tenths everyday characters, and over a tenth beyond lastHangul.
func FromGBK(file []byte) (text []byte, ok bool) {
	if len(file) > MaxSize || utf8.Valid(file) {
		return nil, false
	}
	var all, everyday, beyondHangul int
	for at := 0; at+1 < len(file); at++ {
		row, column := file[at], file[at+1]
		if row < utf8.RuneSelf {
			continue
		}
		at++
		all++
		isCommon := firstCommon <= row && row <= lastCommon
		if column >= firstColumn && (isCommon || row == punctuationRow || row == fullWidthRow) {
			everyday++
			if row > lastHangul {
				beyondHangul++
			}
		}
	}
	if 10*everyday < 9*all || 10*beyondHangul <= all {
		return nil, false
	}
	text, err := simplifiedchinese.GB18030.NewDecoder().Bytes(file)
	return text, err == nil && !bytes.ContainsRune(text, utf8.RuneError)
}
