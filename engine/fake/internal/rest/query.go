package rest

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
	"github.com/taskrig/taskrig/engine/fake/internal/jackson"
)

type predicate[T any] func(T) bool

func all[T any](predicates []predicate[T], row T) bool {
	for _, passes := range predicates {
		if !passes(row) {
			return false
		}
	}
	return true
}

// query is a table's filters and sorting, bound to the arguments of a request.
type query[T any] struct {
	arguments  arguments
	predicates []predicate[T]
	orderings  []ordering[T]
}

func (q *query[T]) matches(row T) bool { return all(q.predicates, row) }

// request is a query as it was sent.
type request struct {
	arguments         arguments
	alternatives      []arguments // orQueries: in each, one argument must match
	sortBy, sortOrder *string
	sorting           []sorting
	refusal           error
}

func (r *request) add(name string, f filter, arg argument) {
	if r.arguments = r.arguments.with(name, arg); arg.list != nil && len(arg.list) == 0 {
		r.refusal = cmp.Or(r.refusal, f.ifEmpty)
	}
}

func (t *table[T]) queryOf(c *Call) (*query[T], error) {
	if c.route.method == http.MethodPost {
		return t.queryFromJSON(c, c.body)
	}
	var r request
	for _, p := range c.query {
		f, isFilter := t.filter(p.name)
		switch {
		case isFilter:
			arg, err := f.takes.fromURL(p.value)
			if err != nil {
				return nil, badParameter(p, err)
			}
			r.add(p.name, f, arg)
		case (p.name == "sortBy" || p.name == "sortOrder") && !t.setSorting(&r, p.name, p.value):
			return nil, badParameter(p, nil)
		}
	}
	return t.bind(c, r)
}

func (args arguments) with(name string, arg argument) arguments {
	if args = slices.DeleteFunc(args, func(earlier argument) bool { return earlier.name == name }); arg.filtersNothing() {
		return args
	}
	arg.name = name
	return append(args, arg)
}

func (t *table[T]) queryFromJSON(c *Call, object jackson.Node) (*query[T], error) {
	r, err := t.requestFromJSON(c, object)
	if c.badInput() != nil {
		return nil, c.badInput()
	}
	if err != nil {
		return nil, err
	}
	return t.bind(c, r)
}

func (t *table[T]) requestFromJSON(c *Call, object jackson.Node) (r request, err error) {
	for name, node := range object.Members() {
		switch f, isFilter := t.filter(name); {
		case isFilter:
			arg, err := f.takes.fromJSON(node)
			if err != nil {
				return r, err
			}
			r.add(name, f, arg)
		case name == "sortBy" || name == "sortOrder":
			if !t.setSorting(&r, name, node.Text()) {
				node.Reject()
			}
		case name == "sorting":
			r.sorting = sortingsFromJSON(node)
		case name == "orQueries" && t.orQueries:
			for item := range node.Items() {
				alternative, err := t.requestFromJSON(c, item)
				if err != nil {
					return r, err
				}
				r.alternatives = append(r.alternatives, alternative.arguments)
			}
		case !asksNothing(node):
			return r, c.unsupportedParameter(name)
		}
	}
	return r, nil
}

// asksNothing reports whether a member has a value that no filter acts on. Clients send those for every field they know.
func asksNothing(node jackson.Node) bool {
	return node.IsNull() || node.Raw() == "false" || node.Raw() == "[]" || node.Raw() == `""`
}

func (t *table[T]) bind(c *Call, r request) (_ *query[T], err error) {
	if r.refusal != nil {
		return nil, r.refusal
	}
	for _, conflict := range t.conflicts {
		if r.arguments.has(conflict.first) && r.arguments.has(conflict.second) {
			return nil, conflict.err
		}
	}
	if t.check != nil {
		if err := t.check(&r.arguments); err != nil {
			return nil, err
		}
	}
	q := &query[T]{arguments: r.arguments}
	if q.predicates, err = t.predicates(c, r.arguments); err != nil {
		return nil, err
	}
	for _, args := range r.alternatives {
		alternatives, err := t.alternatives(c, args)
		if err != nil {
			return nil, err
		}
		if len(alternatives) > 0 {
			q.predicates = append(q.predicates, func(row T) bool {
				return slices.ContainsFunc(alternatives, func(passes predicate[T]) bool { return passes(row) })
			})
		}
	}
	q.orderings, err = t.orderings(r)
	return q, err
}

// predicates returns a test for each filter and join that args name.
func (t *table[T]) predicates(c *Call, args arguments) ([]predicate[T], error) {
	predicates, err := t.columnPredicates(t.filters, args, c.now)
	if err != nil {
		return nil, err
	}
	for _, join := range t.joins {
		if !slices.ContainsFunc(args, join.uses) {
			continue
		}
		joined, err := join.bind(c, args)
		if err != nil {
			return nil, err
		}
		predicates = append(predicates, joined...)
	}
	return predicates, nil
}

// alternatives returns the tests of each argument on its own, under the modifiers among args.
func (t *table[T]) alternatives(c *Call, args arguments) (alternatives []predicate[T], err error) {
	modifiers := slices.DeleteFunc(slices.Clone(args), func(arg argument) bool {
		f, _ := t.filter(arg.name)
		return f.takes != flagArgument || f.column != ""
	})
	for _, arg := range args {
		predicates, err := t.predicates(c, slices.Clone(modifiers).with(arg.name, arg))
		if err != nil {
			return nil, err
		}
		alternatives = append(alternatives, predicates...)
	}
	return alternatives, nil
}

func (t *table[T]) columnPredicates(fs filters, args arguments, now core.Time) (predicates []predicate[T], err error) {
	for _, arg := range args {
		f := fs[arg.name]
		if f.test == nil || slices.ContainsFunc(f.yieldsTo, args.has) {
			continue
		}
		passes, err := f.test(arg, now)
		if err != nil {
			return nil, err
		}
		read, nullPasses := t.column(f.column), args.has(f.nullIf)
		predicates = append(predicates, func(row T) bool {
			c := read(row)
			return passes(c) || nullPasses && c.isNull()
		})
	}
	return predicates, nil
}

// join is a group of filters that look beyond a row's own columns.
type join[T any] struct {
	filters filters
	bind    func(*Call, arguments) ([]predicate[T], error)
}

func (j join[T]) uses(arg argument) bool {
	_, ok := j.filters[arg.name]
	return ok
}

// having keeps the rows that have one related row which passes all the given filters.
func having[T any, R comparable](of *table[R], related func(*core.Engine, T) []R, fs filters) join[T] {
	return join[T]{fs, func(c *Call, args arguments) ([]predicate[T], error) {
		predicates, err := of.columnPredicates(fs, args, c.now)
		return []predicate[T]{func(row T) bool {
			return slices.ContainsFunc(related(c.engine, row), func(r R) bool { return all(predicates, r) })
		}}, err
	}}
}
