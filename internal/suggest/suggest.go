// Package suggest words the error for a name that a user has misspelt.
package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Near ends a sentence about an unknown name with the known ones that are
// near it or, failing that, the nearest few.
func Near(name string, known []string) string {
	distance := func(other string) int {
		a, b := strings.ToLower(name), strings.ToLower(other)
		if len(a) > 3 && strings.Contains(b, a) {
			return 2
		}
		return levenshtein.ComputeDistance(a, b)
	}
	known = slices.Compact(slices.Sorted(slices.Values(known)))
	slices.SortStableFunc(known, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
	near := 0
	for near < min(len(known), 3) && distance(known[near]) <= max(2, len(name)/3) {
		near++
	}
	const listed = 8
	switch {
	case near > 0:
		return "; did you mean " + Quoted(known[:near], " or ") + "?"
	case len(known) > listed:
		return fmt.Sprintf("; there are %s and %d more", Quoted(known[:listed], ", "), len(known)-listed)
	case len(known) > 1:
		return "; there are " + Quoted(known, ", ")
	case len(known) == 1:
		return "; there is only " + strconv.Quote(known[0])
	}
	return ""
}

// Quoted joins names, each in quotes.
func Quoted(names []string, separator string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(name)
	}
	return strings.Join(quoted, separator)
}
