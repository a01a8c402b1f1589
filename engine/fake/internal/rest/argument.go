package rest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
	"github.com/taskrig/taskrig/engine/fake/internal/jackson"
	"github.com/taskrig/taskrig/internal/value"
)

type argumentType uint8

const (
	textArgument     argumentType = iota
	flagArgument                  // false is the same as absent
	presenceArgument              // a boolean for which false is the same as true
	intArgument
	longArgument
	dateArgument
	listArgument
	arrayArgument
	valueArgument      // a bare value of any type
	variablesArgument  // name_operator_value, ...
	conditionsArgument // operator_value, ...
)

// argument is the value given for a filter, in a URL or in a body.
type argument struct {
	name string
	cell
	list       []string
	conditions []condition
}

// condition compares a variable, or a column if it has no name, with a value.
type condition struct {
	name     *string
	operator string
	value    value.Value
}

type arguments []argument

func (args arguments) get(name string) (argument, bool) {
	for _, arg := range args {
		if arg.name == name {
			return arg, true
		}
	}
	return argument{}, false
}

func (args arguments) has(name string) bool {
	_, ok := args.get(name)
	return ok
}

// searchText is a text that compares with texts and with ids.
func searchText(s string) cell {
	return cell{kind: textCell, text: s, number: int64(core.ParseID(s))}
}

// ids returns the argument's texts as ids, sorted and without repeats.
func (arg argument) ids() []core.ID {
	if arg.list == nil {
		return []core.ID{core.ID(arg.number)}
	}
	ids := make([]core.ID, len(arg.list))
	for i, s := range arg.list {
		ids[i] = core.ParseID(s)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// filtersNothing reports whether the argument is as good as absent.
func (arg argument) filtersNothing() bool {
	return arg.isNull() && len(arg.list) == 0 && len(arg.conditions) == 0
}

// fromJSON reads an argument from a body. A wrong shape marks the node's document.
func (takes argumentType) fromJSON(node jackson.Node) (arg argument, err error) {
	if node.IsNull() {
		return arg, nil
	}
	switch takes {
	case textArgument:
		arg.cell = searchText(node.Text())
	case flagArgument, presenceArgument:
		if node.Bool() || takes == presenceArgument {
			arg.cell = boolean(true)
		}
	case intArgument, longArgument:
		if n, ok := node.Int(map[argumentType]int{intArgument: 32, longArgument: 64}[takes]); ok {
			arg.cell = number(n)
		}
	case dateArgument:
		if t, ok := node.Time(); ok {
			arg.cell = date(core.TimeOf(t))
		}
	case listArgument, arrayArgument:
		arg.list = node.Texts()
	case valueArgument:
		arg.conditions = make([]condition, 1)
		arg.conditions[0].value, err = untypedValue(node)
	case variablesArgument, conditionsArgument:
		for item := range node.Items() {
			operand, err := untypedValue(item.Get("value"))
			if err != nil {
				return arg, err
			}
			arg.conditions = append(arg.conditions, condition{optionalText(item.Get("name")), item.Get("operator").Text(), operand})
		}
	}
	return arg, err
}

// fromURL reads an argument from a URL. The error is the end of Camunda's message.
func (takes argumentType) fromURL(s string) (arg argument, err error) {
	switch takes {
	case textArgument:
		arg.cell = searchText(s)
	case listArgument, arrayArgument:
		if arg.list = []string{}; takes == arrayArgument || jackson.Trim(s) != "" {
			arg.list = split(s, ",")
		}
	case valueArgument:
		arg.conditions = []condition{{value: value.OfString(s)}}
	case variablesArgument:
		arg.conditions, err = conditionsFromURL(s, 3, "variable query parameter has to have format KEY_OPERATOR_VALUE.")
	case conditionsArgument:
		arg.conditions, err = conditionsFromURL(s, 2, "condition query parameter has to have format OPERATOR_VALUE.")
	case dateArgument:
		if strings.HasPrefix(s, `"`) || strings.HasSuffix(s, `"`) {
			return arg, invalid(badRequest, "Cannot convert value %s to java type java.util.Date because of double quotes", s)
		}
		return takes.fromScalar(`"`+s+`"`, "java.util.Date")
	case intArgument:
		return takes.fromScalar(s, "java.lang.Integer")
	case longArgument:
		return takes.fromScalar(s, "java.lang.Long")
	case flagArgument, presenceArgument:
		return takes.fromScalar(s, "java.lang.Boolean")
	}
	return arg, err
}

// fromScalar reads a URL's value as JSON, as Camunda does.
func (takes argumentType) fromScalar(json, class string) (argument, error) {
	var doc jackson.Document
	if doc.Parse([]byte(json)) == nil {
		if arg, err := takes.fromJSON(doc.Root()); err == nil && doc.Err() == nil {
			return arg, nil
		}
	}
	return argument{}, invalid(badRequest, "Cannot convert value %s to java type %s", json, class)
}

func conditionsFromURL(s string, parts int, complaint string) (conditions []condition, err error) {
	for _, expression := range split(s, ",") {
		fields := split(expression, "_")
		if len(fields) != parts {
			return nil, invalid(badRequest, "%s", complaint)
		}
		conditions = append(conditions, condition{&fields[0], fields[parts-2], value.OfString(fields[parts-1])})
	}
	return conditions, nil
}

// split is Java's, which drops empty texts at the end.
func split(s, separator string) []string {
	if trimmed := strings.TrimRight(s, separator); trimmed != "" || s == "" {
		return strings.Split(trimmed, separator)
	}
	return nil
}

// date returns a condition's value as a date, if it is a text that reads as one.
func (c condition) date() (time.Time, bool) {
	if c.value.Kind() != value.String {
		return time.Time{}, false
	}
	return jackson.ParseDate(c.value.Text())
}

func badParameter(p parameter, cause error) error {
	message := fmt.Sprintf("Cannot set query parameter '%s' to value '%s'", p.name, p.value)
	if cause != nil {
		return inputFailed(cause, message)
	}
	return invalid(badRequest, "%s", message)
}
