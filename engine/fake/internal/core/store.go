package core

import (
	"slices"
	"unsafe"
)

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

// headerOf is header without the indirect call that generic code makes, which costs
// a tenth of a command. A store checks that its entities begin with their record.
func headerOf[T any](entity *T) *record { return (*record)(unsafe.Pointer(entity)) }

// A store allocates the entities of one kind, keeps their undo log and lists them.
//
// The undo log holds a copy of each entity from before the command's first
// change to it. So an entity is changed only after its edit method is called,
// and the slices in it are only appended to or replaced, never written in place.
type store[T any, P entity[T]] struct {
	slab slab[T]

	touched []P // created or changed by the running command
	saved   []snapshot[T]

	rows  []row[T] // by id
	holes int
	found int // the row that get last returned
}

type snapshot[T any] struct {
	entity *T
	before T
}

type row[T any] struct {
	id     ID
	entity *T // nil once it is gone
}

func (s *store[T, P]) create(id ID) P {
	p := P(s.slab.take())
	if s.slab.used == 1 && p.header() != headerOf((*T)(p)) {
		panic("core: an entity must begin with its record")
	}
	*headerOf((*T)(p)) = record{ID: id, dirty: true}
	s.touched = append(roomy(s.touched), p)
	return p
}

func (s *store[T, P]) save(p P) {
	s.saved = append(roomy(s.saved), snapshot[T]{p, *p})
	s.touched = append(roomy(s.touched), p)
	headerOf((*T)(p)).dirty = true
}

// commit accepts the changes of entities that are reached only through their instance.
func (s *store[T, P]) commit() {
	for _, p := range s.touched {
		headerOf((*T)(p)).dirty = false
	}
	s.touched, s.saved = s.touched[:0], s.saved[:0]
}

// commitListed accepts the changes, and brings the list up to date.
func (s *store[T, P]) commitListed() {
	if len(s.touched) == 0 {
		return
	}
	for _, p := range s.touched {
		r := headerOf((*T)(p))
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
		headerOf(r.entity).row = int32(i + 1)
	}
	s.holes = 0
}

func (s *store[T, P]) rollback() {
	for i := range s.saved {
		*s.saved[i].entity = s.saved[i].before
	}
	for _, p := range s.touched {
		if headerOf((*T)(p)).dirty { // so it is new: left as it is, it would keep all the others alive from its slab
			*p = *new(T)
		}
	}
	clear(s.touched)
	clear(s.saved)
	s.touched, s.saved = s.touched[:0], s.saved[:0]
}

func (s *store[T, P]) get(id ID) P {
	if next := s.found + 1; next < len(s.rows) && s.rows[next].id == id { // work tends to come in order
		s.found = next
		return s.rows[next].entity
	}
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
	s.found = low
	return s.rows[low].entity
}

func (s *store[T, P]) all(yield func(P) bool) {
	for _, r := range s.rows {
		if r.entity != nil && !yield(r.entity) {
			return
		}
	}
}
