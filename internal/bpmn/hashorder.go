package bpmn

import (
	"slices"
	"unicode/utf16"
)

// inHashOrder returns items as a java.util.HashMap with the given keys iterates
// them, which is the order in which Camunda reports some errors.
func inHashOrder[T any](items []T, key func(T) string) []T {
	if len(items) < 2 {
		return items
	}
	size := uint32(16)
	for int(size)*3/4 < len(items) {
		size *= 2
	}
	buckets := make([][]T, size)
	for _, item := range items {
		var hash uint32
		for _, unit := range utf16.Encode([]rune(key(item))) {
			hash = 31*hash + uint32(unit)
		}
		i := (hash ^ hash>>16) % size
		buckets[i] = append(buckets[i], item)
	}
	return slices.Concat(buckets...)
}
