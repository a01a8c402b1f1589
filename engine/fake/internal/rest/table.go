package rest

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strconv"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
	"github.com/taskrig/taskrig/engine/fake/internal/jackson"
)

// table declares a resource that can be queried. Filters and sort keys name its columns.
type table[T comparable] struct {
	// rows lists everything, oldest first. Without it, the rows of all instances in history are gathered.
	rows func(*core.Engine) iter.Seq[T]
	// ofInstance is the index for filters on the column processInstanceId.
	ofInstance func(*core.Instance) []T
	// byID is the index for filters on the column id. It may return the zero row.
	byID func(*core.Engine, core.ID) T
	age  func(T) core.ID // lower is older

	columns columns[T] // the answer's fields
	hidden  columns[T] // only for filters and sorting
	// appendRow replaces columns.appendObject where a row holds more than cells. It may note a fault.
	appendRow func(*Call, []byte, T) []byte

	filters   filters
	joins     []join[T]
	conflicts []conflict
	// check refuses arguments for reasons other than conflicts, or adds implied ones.
	check     func(*arguments) error
	sortKeys  map[string]string
	orQueries bool
	options   []string // URL parameters that appendRow reads
}

func (t *table[T]) column(name string) func(T) cell {
	for _, columns := range [...]columns[T]{t.columns, t.hidden} {
		for _, column := range columns {
			if column.name == name {
				return column.read
			}
		}
	}
	panic("rest: no column " + name)
}

// filter returns the filter of the table, or of one of its joins, for a parameter.
func (t *table[T]) filter(name string) (filter, bool) {
	if f, ok := t.filters[name]; ok {
		return f, true
	}
	for _, join := range t.joins {
		if f, ok := join.filters[name]; ok {
			return f, true
		}
	}
	return filter{}, false
}

// routes returns the list and count endpoints under path, for each method.
func (t *table[T]) routes(path string, methods ...string) []route {
	var routes []route
	parameters := append([]string{"firstResult", "maxResults"}, t.options...)
	for _, method := range methods {
		routes = append(routes, view(method+" "+path, t.list, parameters...), view(method+" "+path+"/count", t.count, parameters...))
	}
	for i := range routes {
		if routes[i].method == "POST" {
			routes[i].consumes = jsonType
			continue
		}
		routes[i].filters = func(name string) bool {
			_, ok := t.filter(name)
			return ok || name == "sortBy" || name == "sortOrder"
		}
	}
	return routes
}

func (t *table[T]) list(c *Call) error {
	first, limit, err := c.page()
	if err != nil {
		return err
	}
	q, err := t.queryOf(c)
	if err != nil {
		return err
	}
	rows := t.selectRows(c.engine, q, first+limit)
	rows = rows[min(first, len(rows)):]
	return cmp.Or(c.answerJSON(appendArray(c.Body, rows, func(dst []byte, row T) []byte { return t.write(c, dst, row) })), c.fault)
}

func (t *table[T]) write(c *Call, dst []byte, row T) []byte {
	if t.appendRow != nil {
		return t.appendRow(c, dst, row)
	}
	return t.columns.appendObject(dst, row)
}

func (t *table[T]) count(c *Call) error {
	q, err := t.queryOf(c)
	if err != nil {
		return err
	}
	var n int64
	rows, _ := t.candidates(c.engine, q.arguments)
	for row := range rows {
		if q.matches(row) {
			n++
		}
	}
	return c.answerJSON(append(strconv.AppendInt(append(c.Body, `{"count":`...), n, 10), '}'))
}

// page returns how many rows to skip, and how many to return at most.
func (c *Call) page() (first, limit int, err error) {
	bounds := [...]int{0, math.MaxInt32}
	for i, name := range [...]string{"firstResult", "maxResults"} {
		if digits, _ := c.parameter(name); digits != "" {
			n, err := strconv.ParseInt(digits, 10, 32)
			if err != nil {
				return 0, 0, errBadNumberParameter
			}
			bounds[i] = int(n)
		}
	}
	if first, limit = bounds[0], bounds[1]; first < 0 || limit < 0 {
		return 0, 0, nil
	}
	return first, min(limit, math.MaxInt32-first), nil
}

// selectRows returns the first rows that match, in the query's order and then oldest first.
func (t *table[T]) selectRows(engine *core.Engine, q *query[T], limit int) (rows []T) {
	candidates, sorted := t.candidates(engine, q.arguments)
	sorted = sorted && len(q.orderings) == 0
	order := func(a, b T) int {
		if byKeys := q.compare(a, b); byKeys != 0 {
			return byKeys
		}
		return cmp.Compare(t.age(a), t.age(b))
	}
	trim := func() {
		slices.SortFunc(rows, order)
		rows = rows[:min(limit, len(rows))]
	}
	// A page of a long list keeps only the best rows so far, the last of which others must beat.
	trimmed := false
	for row := range candidates {
		if limit == 0 || sorted && len(rows) == limit {
			break
		}
		if !q.matches(row) || trimmed && order(row, rows[limit-1]) > 0 {
			continue
		}
		if rows = append(rows, row); len(rows)/2 > limit {
			trim()
			trimmed = true
		}
	}
	if !sorted {
		trim()
	}
	return rows
}

// candidates returns the rows that can match, through an index if one applies, and whether they come oldest first.
func (t *table[T]) candidates(engine *core.Engine, args arguments) (rows iter.Seq[T], sorted bool) {
	for _, arg := range args {
		switch f := t.filters[arg.name]; {
		case !f.indexable:
		case f.column == "id" && t.byID != nil:
			return present(arg.ids(), func(i core.ID) T { return t.byID(engine, i) }), true
		case f.column == "processInstanceId" && t.ofInstance != nil:
			return t.gather(present(arg.ids(), engine.HistoricInstance)), false
		}
	}
	if t.rows == nil {
		return t.gather(engine.HistoricInstances()), false
	}
	return t.rows(engine), true
}

// present looks up each id, and leaves out the pointers that are nil.
func present[T comparable](ids []core.ID, find func(core.ID) T) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, i := range ids {
			var none T
			if row := find(i); row != none && !yield(row) {
				return
			}
		}
	}
}

func (t *table[T]) gather(instances iter.Seq[*core.Instance]) iter.Seq[T] {
	return func(yield func(T) bool) {
		for instance := range instances {
			for _, row := range t.ofInstance(instance) {
				if !yield(row) {
					return
				}
			}
		}
	}
}

// find returns the row whose id is in the call's path.
func (t *table[T]) find(c *Call) (row T, ok bool) {
	if t.byID != nil {
		var none T
		row = t.byID(c.engine, core.ParseID(c.path.id()))
		return row, row != none
	}
	rows, _ := t.candidates(c.engine, nil)
	read, wanted := t.column("id"), searchText(c.path.id())
	for row := range rows {
		if read(row).compare(wanted) == 0 {
			return row, true
		}
	}
	return row, false
}

// get returns the handler for one row. Its 404 has the format missing, which takes the id.
func (t *table[T]) get(exception, missing string) func(*Call) error {
	return func(c *Call) error {
		row, ok := t.find(c)
		if !ok {
			return thrown(notFound, exception, missing, c.path.id())
		}
		return cmp.Or(c.answerJSON(t.write(c, c.Body, row)), c.fault)
	}
}

// selectedBy returns the rows of a query within a body, and none if it is absent.
func (t *table[T]) selectedBy(c *Call, object jackson.Node) ([]T, error) {
	if object.IsNull() {
		return nil, nil
	}
	q, err := t.queryFromJSON(c, object)
	if err != nil {
		return nil, err
	}
	return t.selectRows(c.engine, q, math.MaxInt), nil
}
