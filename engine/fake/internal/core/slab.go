package core

import "slices"

// A slab allocates the entities of one kind, many at a time.
type slab[T any] struct {
	array []T
	used  int
}

// Slabs start small, since most engines live for one short test.
const minSlab, maxSlab = 2, 128

func (s *slab[T]) take() *T {
	if s.used == len(s.array) {
		s.renew()
	}
	s.used++
	return &s.array[s.used-1]
}

func (s *slab[T]) renew() {
	array := slices.Grow([]T(nil), min(max(2*len(s.array), minSlab), maxSlab))
	s.array, s.used = array[:cap(array)], 0 // all that the allocator rounded up to
}

// rewind takes back all that was taken since the slab was as before. Left in
// place, the first of it would keep the rest alive.
func (s *slab[T]) rewind(before slab[T]) {
	clear(before.array[before.used:])
	*s = before
}
