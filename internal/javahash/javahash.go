// Package javahash hashes text as Java does. Camunda keeps elements and variables
// in hash maps, whose order shows in what fires first and in its lists of errors.
package javahash

import (
	"slices"
	"unicode/utf16"
)

// String returns Java's String.hashCode.
func String(text string) (hash int32) {
	for _, r := range text {
		if utf16.RuneLen(r) == 2 {
			high, low := utf16.EncodeRune(r)
			hash, r = 31*hash+high, low
		}
		hash = 31*hash + r
	}
	return hash
}

// Buckets returns the table size of a HashMap that has grown to this many entries.
func Buckets(entries int) int {
	buckets := 16
	for buckets/4*3 < entries {
		buckets *= 2
	}
	return buckets
}

// MapOrder returns items as a java.util.HashMap iterates them, after they were
// put into a new one under these keys. It does not change items, and may return it.
func MapOrder[T any](items []T, key func(T) string) []T {
	if len(items) < 2 {
		return items
	}
	buckets := make([][]T, Buckets(len(items)))
	for _, item := range items {
		hash := uint32(String(key(item)))
		i := (hash ^ hash>>16) % uint32(len(buckets))
		buckets[i] = append(buckets[i], item)
	}
	return slices.Concat(buckets...)
}
