package rest

import (
	"maps"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
	"github.com/taskrig/taskrig/engine/fake/internal/jackson"
)

// sorting is one entry of a body's list of that name.
type sorting struct{ by, order *string }

func sortingsFromJSON(list jackson.Node) (sortings []sorting) {
	for item := range list.Items() {
		sortings = append(sortings, sorting{optionalText(item.Get("sortBy")), optionalText(item.Get("sortOrder"))})
	}
	return sortings
}

// ordering sorts by a column: upward for direction 1, downward for -1.
type ordering[T any] struct {
	read      func(T) cell
	direction int
}

var directions = map[string]int{"asc": 1, "desc": -1}

var errNoDirection = engineError(core.NotValid, "Invalid query: call asc() or desc() after using orderByXX(): direction is null")

func (q *query[T]) compare(a, b T) int {
	for _, o := range q.orderings {
		if order := o.read(a).compare(o.read(b)); order != 0 {
			return order * o.direction
		}
	}
	return 0
}

// unsupportedKey is the column of a sort key that Camunda has and the fake lacks.
const unsupportedKey = ""

// setSorting sets sortBy or sortOrder, and reports whether the value is valid.
func (t *table[T]) setSorting(r *request, name, value string) (valid bool) {
	if name == "sortBy" {
		r.sortBy = &value
		_, valid = t.sortKeys[value]
		return valid
	}
	r.sortOrder = &value
	return directions[value] != 0
}

// orderings replays the sorting as Camunda does: an unknown key or direction in the list is passed over.
func (t *table[T]) orderings(r request) (orderings []ordering[T], err error) {
	if (r.sortBy == nil) != (r.sortOrder == nil) {
		return nil, invalid(badRequest, "Only a single sorting parameter specified. sortBy and sortOrder required")
	}
	for _, s := range append([]sorting{{r.sortBy, r.sortOrder}}, r.sorting...) {
		if column, known := t.sortKeys[orEmpty(s.by)]; known && column == unsupportedKey {
			return nil, unsupported("sorting by %q", *s.by)
		} else if known {
			orderings = append(orderings, ordering[T]{read: t.column(column)})
		}
		switch direction := directions[orEmpty(s.order)]; {
		case direction == 0:
		case len(orderings) == 0:
			return nil, engineError(core.NotValid, "You should call any of the orderBy methods first before specifying a direction: currentOrderingProperty is null")
		case orderings[len(orderings)-1].direction != 0:
			return nil, engineError(core.NotValid, "Invalid query: can specify only one direction desc() or asc() for an ordering constraint: direction is not null")
		default:
			orderings[len(orderings)-1].direction = direction
		}
	}
	for _, o := range orderings {
		if o.direction == 0 {
			return nil, errNoDirection
		}
	}
	return orderings, nil
}

func orEmpty(s *string) string {
	if s == nil {
		return ""
	}
	return *s
}

// sortKeys maps each key to a column: those in renamed to another name, the rest to their own.
func sortKeys(renamed map[string]string, same ...string) map[string]string {
	keys := make(map[string]string, len(renamed)+len(same))
	maps.Copy(keys, renamed)
	for _, key := range same {
		keys[key] = key
	}
	return keys
}
