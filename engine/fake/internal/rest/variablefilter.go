package rest

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
	"github.com/taskrig/taskrig/internal/value"
)

// variableFilter describes a parameter that compares variables, such as processVariables.
type variableFilter struct {
	parameter string
	subject   string   // in the error for an unknown operator
	operators []string // besides eq and neq
	exception string   // for an operator that does not suit its value
}

var (
	usualOperators = []string{"gt", "gteq", "lt", "lteq", "like"}

	variablesFilter        = variableFilter{"variables", "variable", usualOperators, core.NotValid}
	processVariablesFilter = variableFilter{"processVariables", "process variable", append([]string{"notLike"}, usualOperators...), core.EngineException}
)

// operators are the comparisons that need an ordered value, with their names in errors.
var operators = map[string]struct {
	words  string
	accept func(order int) bool
}{
	"gt":      {"greater than", func(order int) bool { return order > 0 }},
	"gteq":    {"greater than or equal", func(order int) bool { return order >= 0 }},
	"lt":      {"less than", func(order int) bool { return order < 0 }},
	"lteq":    {"less than or equal", func(order int) bool { return order <= 0 }},
	"like":    {words: "like"},
	"notLike": {words: "not like"},
}

// withVariables keeps the rows that have, for each condition, a variable that meets it.
func withVariables[T any](f variableFilter, anyVariable func(T, predicate[variable]) bool) join[T] {
	fs := filters{f.parameter: {takes: variablesArgument}, "variableNamesIgnoreCase": modifier, "variableValuesIgnoreCase": modifier}
	return join[T]{fs, func(_ *Call, args arguments) (predicates []predicate[T], err error) {
		arg, _ := args.get(f.parameter)
		for _, condition := range arg.conditions {
			meets, err := f.compile(condition, args)
			if err != nil {
				return nil, err
			}
			predicates = append(predicates, func(row T) bool { return anyVariable(row, meets) })
		}
		return predicates, nil
	}}
}

func (f variableFilter) compile(c condition, args arguments) (predicate[*core.Variable], error) {
	operator, ordered := operators[c.operator]
	if c.operator != "eq" && c.operator != "neq" && !slices.Contains(f.operators, c.operator) {
		return nil, invalid(badRequest, "Invalid %s comparator specified: %s", f.subject, c.operator)
	}
	if c.name == nil && f.exception == core.EngineException {
		return nil, engineError(core.NullValue, "name is null")
	}
	if c.name == nil {
		return nil, engineError(f.exception, "name is null")
	}
	operand := c.resolve()
	if ordered && operator.accept != nil && (operand.IsNull() || operand.Kind() == value.Boolean) {
		return nil, engineError(f.exception, "Booleans and null cannot be used in '%s' condition", operator.words)
	}
	if ordered && operator.accept == nil {
		operand = value.OfString(javaText(operand))
	}
	if err := checkSearchable(operand); err != nil {
		return nil, err
	}
	named, passes := nameTest(*c.name, args), valueTest(c.operator, operand, args.has("variableValuesIgnoreCase"))
	return func(v *core.Variable) bool { return named(v.Name) && passes(v.Value) }, nil
}

// resolve reads a text as a date where Jackson can, which makes null of an empty one.
func (c condition) resolve() value.Value {
	if t, ok := c.date(); ok {
		return value.OfDate(t)
	}
	if c.value.Kind() == value.String && isNullText(c.value.Text()) {
		return value.Value{}
	}
	return c.value
}

func checkSearchable(operand value.Value) error {
	if operand.Kind() == value.Object {
		return engineError(core.EngineException, "Object values cannot be used to query")
	}
	return nil
}

func nameTest(wanted string, args arguments) func(string) bool {
	if args.has("variableNamesIgnoreCase") {
		return func(name string) bool { return strings.EqualFold(name, wanted) }
	}
	return func(name string) bool { return name == wanted }
}

func valueTest(operator string, operand value.Value, ignoreCase bool) func(value.Value) bool {
	switch operator {
	case "like", "notLike":
		matches := compileLike(operand.Text(), ignoreCase)
		return func(v value.Value) bool {
			return (v.Kind() == value.String && !v.IsNull() && matches(v.Text())) == (operator == "like")
		}
	case "eq", "neq":
		return func(v value.Value) bool {
			order, ok := compareValues(v, operand, ignoreCase)
			return (ok && order == 0) == (operator == "eq")
		}
	}
	accept := operators[operator].accept
	return func(v value.Value) bool {
		order, ok := compareValues(v, operand, ignoreCase)
		return ok && accept(order)
	}
}

// compareValues orders a variable and an operand. A number stands for each number type that can hold it.
func compareValues(v, operand value.Value, ignoreCase bool) (order int, ok bool) {
	switch {
	case v.IsNull() || operand.IsNull():
		return 0, v.IsNull() && operand.IsNull() && v.Kind() != value.Object && v.Kind() != value.File
	case v.Kind() == value.Double && operand.IsNumber():
		return cmp.Compare(v.Float(), operand.Float()), true
	case v.IsInteger() && operand.IsNumber():
		n := operand.Int()
		fits := v.Kind() == value.Long || v.Kind() == value.Integer && n == int64(int32(n)) || n == int64(int16(n))
		return cmp.Compare(v.Int(), n), fits && operand.Float() == math.Trunc(operand.Float())
	case v.Kind() != operand.Kind():
		return 0, false
	case v.Kind() == value.String && ignoreCase:
		return cmp.Compare(strings.ToUpper(v.Text()), strings.ToUpper(operand.Text())), true
	case v.Kind() == value.String:
		return cmp.Compare(v.Text(), operand.Text()), true
	}
	return cmp.Compare(v.Int(), operand.Int()), true
}

// sameValue is equality for the searches in which a number must match in type too.
func sameValue(v, operand value.Value, ignoreCase bool) bool {
	order, ok := compareValues(v, operand, ignoreCase)
	return ok && order == 0 && (operand.IsNull() || v.Kind() == operand.Kind())
}

// anyOwnVariable tests the local variables of an execution and of its user task.
func anyOwnVariable(e execution, meets predicate[variable]) bool {
	return anyLocalVariable(e, meets) || slices.ContainsFunc(e.Instance.UserTasks(), func(task userTask) bool {
		return task.Execution == e && anyTaskVariable(task, meets)
	})
}

func anyLocalVariable(e execution, meets predicate[variable]) bool {
	for v := range e.AllVariables(true) {
		if meets(v) {
			return true
		}
	}
	return false
}

func anyTaskVariable(task userTask, meets predicate[variable]) bool {
	return slices.ContainsFunc(task.LocalVariables(), func(v core.Var) bool { return meets(&core.Variable{Name: v.Name, Value: v.Value}) })
}

// anyProcessVariable tests the variables in all scopes of a running instance.
func anyProcessVariable(i instance, meets predicate[variable]) bool {
	return slices.ContainsFunc(i.Executions(), func(e execution) bool { return anyLocalVariable(e, meets) })
}
