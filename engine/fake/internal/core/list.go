package core

import "slices"

// A list is a slice in one word, for the many entities in which it stays empty.
// Like every slice in an entity, it is never written in place.
type list[T comparable] struct{ items *[]T }

func listOf[T comparable](items []T) list[T] {
	if len(items) == 0 {
		return list[T]{}
	}
	return list[T]{new(items)}
}

func (l list[T]) all() []T {
	if l.items == nil {
		return nil
	}
	return *l.items
}

func (l list[T]) empty() bool { return l.items == nil }

func (l *list[T]) add(item T)    { *l = listOf(append(l.all(), item)) }
func (l *list[T]) remove(item T) { *l = listOf(without(l.all(), item)) }

// roomy doubles a full list. Left to itself, append grows a long one so gently that it copies it five times over.
func roomy[T any](list []T) []T {
	if len(list) < cap(list) {
		return list
	}
	return slices.Grow(list, max(len(list), 4))
}

func push[T any](list *[]T, item T) { *list = append(*list, item) }

// without returns list less item, and leaves the array under list as it is for the undo log.
func without[T comparable](list []T, item T) []T {
	if last := len(list) - 1; last >= 0 && list[last] == item {
		return slices.Clip(list[:last])
	}
	switch i := slices.Index(list, item); i {
	case -1:
		return list
	case 0:
		return list[1:]
	default:
		return slices.Concat(list[:i], list[i+1:])
	}
}
