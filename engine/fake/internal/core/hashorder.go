package core

import (
	"slices"
	"unicode/utf16"
)

// inHashOrder returns items in the order of a Java HashMap with those keys.
// Camunda keeps events and variables in such maps, and their order shows in what fires first.
func inHashOrder[T any](items []T, key func(T) string) []T {
	buckets := uint32(16)
	for uint32(len(items)) > buckets/4*3 {
		buckets *= 2
	}
	bucket := func(item T) int {
		var hash uint32
		for _, unit := range utf16.Encode([]rune(key(item))) {
			hash = 31*hash + uint32(unit)
		}
		return int((hash ^ hash>>16) % buckets)
	}
	return slices.SortedStableFunc(slices.Values(items), func(a, b T) int { return bucket(a) - bucket(b) })
}
