package core

import "slices"

// A record is the part of every entity that its store looks after.
type record struct {
	ID    ID
	row   int32 // one past its index in the store's rows; zero while it has none
	dirty bool  // the running command created it, or has saved its earlier state
	gone  bool
}

func (r *record) header() *record { return r }

type entity[T any] interface {
	*T
	header() *record
}

// A store allocates the entities of one kind, keeps their undo log and lists them.
//
// The undo log holds a copy of each entity from before the command's first
// change to it. So an entity is changed only after its edit method is called,
// and the slices in it are only appended to or replaced, never written in place.
type store[T any, P entity[T]] struct {
	slab     []T
	slabSize int

	touched []P // created or changed by the running command
	saved   []snapshot[T]

	rows  []row[T] // by id
	holes int
}

type snapshot[T any] struct {
	entity *T
	before T
}

type row[T any] struct {
	id     ID
	entity *T // nil once it is gone
}

// Slabs start small, since most engines live for one short test.
const minSlab, maxSlab = 4, 128

func (s *store[T, P]) create(id ID) P {
	if len(s.slab) == 0 {
		s.slabSize = min(max(2*s.slabSize, minSlab), maxSlab)
		s.slab = slices.Grow([]T(nil), s.slabSize)
		s.slab = s.slab[:cap(s.slab)] // all that the allocator rounded up to
	}
	p := P(&s.slab[0])
	s.slab = s.slab[1:]
	*p.header() = record{ID: id, dirty: true}
	s.touched = append(roomy(s.touched), p)
	return p
}

func (s *store[T, P]) save(p P) {
	s.saved = append(roomy(s.saved), snapshot[T]{p, *p})
	s.touched = append(roomy(s.touched), p)
	p.header().dirty = true
}

// commit accepts the changes of entities that are reached only through their instance.
func (s *store[T, P]) commit() {
	for _, p := range s.touched {
		p.header().dirty = false
	}
	s.touched, s.saved = s.touched[:0], s.saved[:0]
}

// commitListed accepts the changes, and brings the list up to date.
func (s *store[T, P]) commitListed() {
	if len(s.touched) == 0 {
		return
	}
	for _, p := range s.touched {
		r := p.header()
		r.dirty = false
		switch {
		case r.gone && r.row != 0:
			s.rows[r.row-1].entity, r.row = nil, 0
			s.holes++
		case !r.gone && r.row == 0:
			s.rows = append(roomy(s.rows), row[T]{r.ID, p})
			r.row = int32(len(s.rows))
		}
	}
	s.touched, s.saved = s.touched[:0], s.saved[:0]
	if s.holes > len(s.rows)/2 {
		s.compact()
	}
}

func (s *store[T, P]) compact() {
	s.rows = slices.DeleteFunc(s.rows, func(r row[T]) bool { return r.entity == nil })
	for i, r := range s.rows {
		P(r.entity).header().row = int32(i + 1)
	}
	s.holes = 0
}

func (s *store[T, P]) rollback() {
	for i := range s.saved {
		*s.saved[i].entity = s.saved[i].before
	}
	for _, p := range s.touched {
		if p.header().dirty { // so it is new: left as it is, it would keep all the others alive from its slab
			*p = *new(T)
		}
	}
	clear(s.touched)
	clear(s.saved)
	s.touched, s.saved = s.touched[:0], s.saved[:0]
}

func (s *store[T, P]) get(id ID) P {
	low, high := 0, len(s.rows)
	for low < high { // by hand: the call to a comparison would triple the cost
		if mid := (low + high) / 2; s.rows[mid].id < id {
			low = mid + 1
		} else {
			high = mid
		}
	}
	if low == len(s.rows) || s.rows[low].id != id {
		return nil
	}
	return s.rows[low].entity
}

func (s *store[T, P]) all(yield func(P) bool) {
	for _, r := range s.rows {
		if r.entity != nil && !yield(r.entity) {
			return
		}
	}
}

// roomy doubles a full list. Left to itself, append grows a long one so gently that it copies it five times over.
func roomy[T any](list []T) []T {
	if len(list) < cap(list) {
		return list
	}
	return slices.Grow(list, max(len(list), minSlab))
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
