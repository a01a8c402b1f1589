package rest

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
)

// filters are a table's query parameters, by name.
type filters map[string]filter

// filter says what one parameter takes, and what it asks of a column.
type filter struct {
	takes  argumentType
	column string
	// test makes the test of a cell. A filter without one only modifies others.
	test func(arg argument, now core.Time) (func(cell) bool, error)

	indexable bool     // it matches only the argument's own values
	yieldsTo  []string // the parameters that override this one
	ifEmpty   error    // the answer to an empty list, which else filters nothing
	nullIf    string   // a parameter that lets null match too
}

func (f filter) unless(overriding ...string) filter {
	f.yieldsTo = overriding
	return f
}

func (f filter) refusingEmpty(err error) filter {
	f.ifEmpty = err
	return f
}

// comparing makes a filter whose test needs no preparation. As in SQL, null matches nothing.
func comparing(takes argumentType, column string, matches func(c, arg cell) bool) filter {
	return filter{takes: takes, column: column, test: func(arg argument, _ core.Time) (func(cell) bool, error) {
		return func(c cell) bool { return !c.isNull() && matches(c, arg.cell) }, nil
	}}
}

func equal(c, arg cell) bool   { return c.compare(arg) == 0 }
func below(c, arg cell) bool   { return c.compare(arg) < 0 }
func above(c, arg cell) bool   { return c.compare(arg) > 0 }
func atMost(c, arg cell) bool  { return c.compare(arg) <= 0 }
func atLeast(c, arg cell) bool { return c.compare(arg) >= 0 }

func is(column string) filter {
	f := comparing(textArgument, column, equal)
	f.indexable = true
	return f
}

func isFolded(column string) filter {
	return comparing(textArgument, column, func(c, arg cell) bool { return strings.EqualFold(c.text, arg.text) })
}

func at(column string) filter        { return comparing(dateArgument, column, equal) }
func before(column string) filter    { return comparing(dateArgument, column, below) }
func after(column string) filter     { return comparing(dateArgument, column, above) }
func notAfter(column string) filter  { return comparing(dateArgument, column, atMost) }
func notBefore(column string) filter { return comparing(dateArgument, column, atLeast) }

// not inverts a filter for the cells that are not null.
func not(f filter) filter {
	test := f.test
	f.indexable = false
	f.test = func(arg argument, now core.Time) (func(cell) bool, error) {
		matches, err := test(arg, now)
		return func(c cell) bool { return !c.isNull() && !matches(c) }, err
	}
	return f
}

// in takes a list. In a URL, an empty one filters nothing.
func in(column string) filter {
	return filter{takes: listArgument, column: column, indexable: true, test: func(arg argument, _ core.Time) (func(cell) bool, error) {
		texts, ids := slices.Sorted(slices.Values(arg.list)), arg.ids()
		return func(c cell) (found bool) {
			switch c.kind {
			case idCell:
				_, found = slices.BinarySearch(ids, core.ID(c.number))
			case textCell:
				_, found = slices.BinarySearch(texts, c.text)
			}
			return found
		}, nil
	}}
}

// among is like in, but an empty value in a URL is a list of one empty text.
func among(column string) filter {
	f := in(column)
	f.takes = arrayArgument
	return f
}

// tenantIn gives way to withoutTenantId. The parameter including, if any, adds the rows with no tenant.
func tenantIn(including string) filter {
	f := in("tenantId").unless("withoutTenantId")
	f.nullIf = including
	return f
}

func like(column string) filter       { return pattern(column, false) }
func likeFolded(column string) filter { return pattern(column, true) }

func pattern(column string, ignoreCase bool) filter {
	return filter{takes: textArgument, column: column, test: func(arg argument, _ core.Time) (func(cell) bool, error) {
		matches := compileLike(arg.text, ignoreCase)
		return func(c cell) bool { return !c.isNull() && matches(c.text) }, nil
	}}
}

// compileLike returns the test of an SQL LIKE pattern, whose escape is the backslash.
func compileLike(pattern string, ignoreCase bool) func(string) bool {
	var expression strings.Builder
	if ignoreCase {
		expression.WriteString("(?i)")
	}
	expression.WriteString("(?s)^")
	escaped := false
	for _, r := range pattern {
		switch {
		case escaped || !strings.ContainsRune(`\%_`, r):
			expression.WriteString(regexp.QuoteMeta(string(r)))
		case r == '%':
			expression.WriteString(".*")
		case r == '_':
			expression.WriteString(".")
		}
		escaped = !escaped && r == '\\'
	}
	compiled, err := regexp.Compile(expression.String() + "$")
	if err != nil || escaped { // too long for any column, or cut short
		return func(string) bool { return false }
	}
	return compiled.MatchString
}

// when is a flag that, if true, keeps the rows whose cell passes.
func when(column string, passes func(c, now cell) bool) filter {
	return filter{takes: flagArgument, column: column, test: func(_ argument, now core.Time) (func(cell) bool, error) {
		return func(c cell) bool { return passes(c, date(now)) }, nil
	}}
}

func whenTrue(column string) filter {
	return when(column, func(c, _ cell) bool { return c.number != 0 })
}

func whenFalse(column string) filter {
	return when(column, func(c, _ cell) bool { return c.number == 0 })
}

func whenNull(column string) filter {
	return when(column, func(c, _ cell) bool { return c.isNull() })
}

func whenSet(column string) filter {
	return when(column, func(c, _ cell) bool { return !c.isNull() })
}

func inState(wanted string) filter {
	return when("state", func(c, _ cell) bool { return c.text == wanted })
}

// modifier is a flag that other filters read.
var modifier = filter{takes: flagArgument}

// errInvalidSQL answers the arguments from which Camunda makes a statement that its database refuses.
var errInvalidSQL = engineError(core.PersistenceException,
	"An exception occurred in the persistence layer. Please check the server logs for a detailed message and the entire exception stack trace.")

// conflict refuses two parameters together.
type conflict struct {
	first, second string
	err           error
}

// conflictsAmong refuses each pair of names. The error may depend on the earlier of the two.
func conflictsAmong(names []string, refuse func(first int) error) (conflicts []conflict) {
	for i, first := range names {
		for _, second := range names[i+1:] {
			conflicts = append(conflicts, conflict{first, second, refuse(i)})
		}
	}
	return conflicts
}

// and adds fs to more, and returns that.
func (fs filters) and(more filters) filters {
	maps.Copy(more, fs)
	return more
}
