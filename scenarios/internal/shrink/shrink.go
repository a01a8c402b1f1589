// Package shrink cuts a failing list down.
package shrink

import "slices"

// Fewest returns a part of items that still fails, and from which no one item
// can be taken. If one or two items are enough, it returns no more than that.
// It never tries the empty list.
func Fewest[T any](items []T, fails func([]T) bool) []T {
	for i := range items {
		if len(items) > 1 && fails(items[i:i+1]) {
			return items[i : i+1]
		}
	}
	kept := items
	for shrank := true; shrank; {
		shrank = false
		for i := len(kept) - 1; i >= 0 && len(kept) > 2; i-- {
			if rest := slices.Delete(slices.Clone(kept), i, i+1); fails(rest) {
				kept, shrank = rest, true
			}
		}
	}
	const mostToPair = 40
	if len(kept) <= 2 || len(items) > mostToPair {
		return kept
	}
	for i, first := range items {
		for _, second := range items[i+1:] {
			if pair := []T{first, second}; fails(pair) {
				return pair
			}
		}
	}
	return kept
}
