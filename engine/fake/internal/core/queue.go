package core

import "slices"

// A ticket tells which entry of a queue stands for an entity now. Taking a new
// ticket voids the earlier entries, which are dropped when they come up.
type ticket struct{ serial uint32 }

func (t *ticket) current() *ticket { return t }

type queued[T any] interface {
	*T
	current() *ticket
}

// A rank orders a queue, lowest first.
type rank struct {
	major, minor int64
	id           ID
}

func (r rank) before(other rank) bool {
	if r.major != other.major {
		return r.major < other.major
	}
	if r.minor != other.minor {
		return r.minor < other.minor
	}
	return r.id < other.id
}

type entry[T any] struct {
	rank
	entity *T
	serial uint32
}

// A queue is a priority queue. Most entries arrive in order, and those pass
// through a plain run in constant time; only the others need the heap.
type queue[T any, P queued[T]] struct {
	run     []entry[T]
	heap    []entry[T]
	sweepAt int
}

func (q *queue[T, P]) push(p P, r rank) {
	if size := len(q.run) + len(q.heap); size >= q.sweepAt {
		q.sweep()
	}
	e := entry[T]{r, p, p.current().serial}
	if n := len(q.run); n == 0 || q.run[n-1].before(r) {
		q.run = append(roomy(q.run), e)
		return
	}
	q.heap = append(q.heap, e)
	for i := len(q.heap) - 1; i > 0 && q.heap[i].before(q.heap[(i-1)/2].rank); i = (i - 1) / 2 {
		q.heap[i], q.heap[(i-1)/2] = q.heap[(i-1)/2], q.heap[i]
	}
}

// first returns the lowest entry, or nil.
func (q *queue[T, P]) first() *entry[T] {
	for {
		var e *entry[T]
		switch {
		case q.runLeads():
			e = &q.run[0]
		case len(q.heap) > 0:
			e = &q.heap[0]
		default:
			return nil
		}
		if !q.void(*e) {
			return e
		}
		q.pop()
	}
}

func (q *queue[T, P]) runLeads() bool {
	return len(q.run) > 0 && (len(q.heap) == 0 || q.run[0].before(q.heap[0].rank))
}

func (q *queue[T, P]) void(e entry[T]) bool { return P(e.entity).current().serial != e.serial }

// pop drops the entry that first returned.
func (q *queue[T, P]) pop() {
	if q.runLeads() {
		q.run[0].entity = nil
		if len(q.run) == 1 {
			q.run = q.run[:0] // keeps the array for the next entry
		} else {
			q.run = q.run[1:]
		}
		return
	}
	last := len(q.heap) - 1
	q.heap[0], q.heap[last] = q.heap[last], entry[T]{}
	q.heap = q.heap[:last]
	q.sink(0)
}

func (q *queue[T, P]) sink(i int) {
	for child := 2*i + 1; child < len(q.heap); i, child = child, 2*child+1 {
		if child+1 < len(q.heap) && q.heap[child+1].before(q.heap[child].rank) {
			child++
		}
		if !q.heap[child].before(q.heap[i].rank) {
			return
		}
		q.heap[i], q.heap[child] = q.heap[child], q.heap[i]
	}
}

// sweep drops the void entries. It runs each time the queue has doubled, so they never pile up.
func (q *queue[T, P]) sweep() {
	q.run = slices.DeleteFunc(q.run, q.void)
	q.heap = slices.DeleteFunc(q.heap, q.void)
	for i := len(q.heap)/2 - 1; i >= 0; i-- {
		q.sink(i)
	}
	q.sweepAt = 2*(len(q.run)+len(q.heap)) + 64
}

// reorder gives every entry a new rank.
func (q *queue[T, P]) reorder(rankOf func(P) rank) {
	q.heap, q.run = append(q.heap, q.run...), nil
	for i := range q.heap {
		q.heap[i].rank = rankOf(q.heap[i].entity)
	}
	q.sweep()
}
