package secret

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// minToken is the length from which random text counts as a token.
const minToken = 16

var (
	tokenRun = regexp.MustCompile(`[\w+~%-]{16,}={0,2}`)
	// base64Run may hold slashes, so it is not looked for in a URL's path.
	base64Run = regexp.MustCompile(`[A-Za-z0-9+][A-Za-z0-9+/]{29,}={0,2}`)
	uuid      = regexp.MustCompile(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	hexToken  = regexp.MustCompile(`(?i)^[0-9a-f]{16,}$`)

	// ordinary is a value that results hold by chance: a word, a locale, a region, a version or a date, a small
	// number, or a media type.
	ordinary = regexp.MustCompile(`^(?:[A-Z]?[a-z]{1,14}|[A-Z]{1,12}|[a-z]{2}[-_][A-Za-z]{2,4}|(?i:utf-8)|` +
		`[a-z]{2}-[a-z]+-\d|v?\d{1,4}(?:[.-]\d{1,4}){0,3}(?:-?[a-z]+\d?)?|\d{1,9}|` +
		`(?:application|text|image|audio)/[a-z0-9.+-]+)$`)
)

// followers lists, for each letter from a to z, those that often follow it in English words and in pinyin.
var followers = [26]string{
	"bcdgiklmnoprstuvwxy", "aeilorsuy", "acehiklortu", "adeiorsu", "abcdefgilmnprstvwxy", "aefilortu", "aeghilnoru",
	"aeiotu", "abcdefglmnoprstuvz", "aeiosu", "aeisu", "adeilostuy", "abeimopu", "acdefgiknostuvy",
	"abcdfgijklmnoprstuvwx", "adehiloprtu", "iu", "acdegikmnorstuvy", "acehikopstuy", "acehiorstuy",
	"abcdegilmnoprst", "aeio", "aehios", "ipt", "aeiops", "aehio",
}

// looksRandom reports whether a run of characters is a token, or holds one between its dashes.
func looksRandom(run string) bool {
	decoded, err := url.PathUnescape(run)
	if err == nil {
		run = decoded
	}
	if uuid.MatchString(run) || isGibberish(run) {
		return true
	}
	return slices.ContainsFunc(strings.FieldsFunc(run, func(r rune) bool { return r == '-' || r == '_' }),
		func(part string) bool {
			isNumber := strings.Trim(part, "0123456789") == ""
			// Ids and timestamps have up to 19 digits.
			return isGibberish(part) || (hexToken.MatchString(part) && (!isNumber || len(part) >= 20))
		})
}

// isGibberish reports whether text is long, and nearly half of its neighbouring characters are pairs that
// words do not have.
func isGibberish(text string) bool {
	if len(text) < minToken {
		return false
	}
	var pairs, odd int
	for i := 1; i < len(text); i++ {
		a := rune(text[i-1])
		b := rune(text[i])
		if !isAlphanumeric(text[i-1]) || !isAlphanumeric(text[i]) || (unicode.IsDigit(a) && unicode.IsDigit(b)) {
			continue
		}
		pairs++
		if unicode.IsDigit(a) || (unicode.IsLower(a) && unicode.IsUpper(b)) ||
			!strings.ContainsRune(followers[unicode.ToLower(a)-'a'], unicode.ToLower(b)) {
			odd++
		}
	}
	return odd >= 7 && odd*100 >= pairs*45
}

func isAlphanumeric(b byte) bool {
	return ('0' <= b && b <= '9') || ('a' <= b && b <= 'z') || ('A' <= b && b <= 'Z')
}

// markTokens marks the matches of runs in text[from:] that look random.
func (m marks) markTokens(runs *regexp.Regexp, from int) {
	for _, at := range runs.FindAllStringIndex(m.text[from:], -1) {
		start := from + at[0]
		end := from + at[1]
		isImageDigest := strings.HasSuffix(m.text[:start], "@sha256:")
		if !isImageDigest && looksRandom(m.text[start:end]) {
			m.set(start, end, true)
		}
	}
}

// markBase64 marks the tokens that slashes break into short runs. Unlike a file's path, they have many capitals.
func (m marks) markBase64() {
	for _, at := range base64Run.FindAllStringIndex(m.text, -1) {
		run := m.text[at[0]:at[1]]
		capitals := 0
		for _, r := range run {
			if unicode.IsUpper(r) {
				capitals++
			}
		}
		inPath := at[0] > 0 && strings.IndexByte("/.", m.text[at[0]-1]) >= 0
		if !inPath && capitals*5 >= len(run) && isGibberish(run) {
			m.set(at[0], at[1], true)
		}
	}
}

func holdsToken(text string) bool {
	marks := newMarks(text)
	marks.markTokens(tokenRun, 0)
	marks.markBase64()
	return slices.Contains(marks.secret, true)
}
