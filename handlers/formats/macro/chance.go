package macro

import (
	"cmp"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
)

// listItem runs to the next comma that has no backslash before it.
var listItem = regexp.MustCompile(`(?:\\,|[^,])*`)

// choose takes one item of a list that is parted by double colons, or else by commas.
func choose(random *rand.Rand, list string) string {
	items := strings.Split(list, "::")
	if len(items) == 1 {
		items = listItem.FindAllString(list, -1)
		for i, item := range items {
			items[i] = strings.ReplaceAll(strings.TrimSpace(item), `\,`, ",")
		}
	}
	return items[random.IntN(len(items))]
}

var dice = regexp.MustCompile(`(?i)^(?:([1-9]\d?|100)?d)?([1-9]\d{0,8})([+-]\d{1,9})?$`)

// roll throws dice that are written as 6, d6 or 2d6+1.
func roll(random *rand.Rand, formula string) (total string, ok bool) {
	parts := dice.FindStringSubmatch(strings.TrimSpace(formula))
	if parts == nil {
		return "", false
	}
	// The pattern admits only numbers.
	count, _ := strconv.Atoi(cmp.Or(parts[1], "1"))
	sides, _ := strconv.Atoi(parts[2])
	sum, _ := strconv.Atoi(cmp.Or(parts[3], "0"))
	for range count {
		sum += 1 + random.IntN(sides)
	}
	return strconv.Itoa(sum), true
}
