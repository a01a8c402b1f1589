package juel_test

// Agreement with Camunda is tested in e2e/walk/expressions. Here is what only the fake has.

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/taskrig/taskrig/internal/java/javatest"
	"github.com/taskrig/taskrig/internal/juel"
	"github.com/taskrig/taskrig/internal/value"
)

func newScope() *javatest.Scope {
	scope := javatest.New(`{"amount": 1200, "status": "open", "none": null, "list": [1, "a"], "flags": {"urgent": true}}`)
	scope.Variables["doc"] = value.OfJSON(`{"order": {"total": 12.5}, "lines": [{"n": 1}]}`)
	scope.Variables["names"] = value.OfObject(`["a"]`, value.ObjectInfo{TypeName: value.ArrayList, Format: value.FormatJSON})
	return scope
}

func eval(source string, scope juel.Scope) (value.Value, error) {
	expression, err := juel.Compile(source)
	if err != nil {
		return value.Value{}, err
	}
	return expression.Eval(scope)
}

func Example() {
	expression, _ := juel.Compile("${amount / 8} for ${status.toUpperCase()}")
	fmt.Println(expression.Eval(javatest.New(`{"amount": 100, "status": "open"}`)))
	// Output: 12.5 for OPEN <nil>
}

func TestNames(t *testing.T) {
	for source, want := range map[string]string{
		"${mailer.send(to, execution, order.lines[i].size())} ${to} ${now().time}": "{[mailer to order i] [mailer to order i] [] [{mailer send}]}",

		"${a.prop('a')}":                               "{[a] [a] [] [{a prop}]}",
		"${execution.hasVariable('a') ? a : b}":        "{[a b] [b] [] []}",
		"${execution.getVariable('a') == null || a}":   "{[a] [] [] []}",
		"${execution.getVariable('a').b}":              "{[] [] [] []}",
		"${(execution.getVariable('a').b).size()}":     "{[] [a] [] []}",
		"${S(execution.getVariableLocal('a'))}":        "{[] [a] [] []}",
		"${execution.setVariable('a', task.assignee)}": "{[] [] [a] []}",
	} {
		e, err := juel.Compile(source)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(e.Names()); got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
}

func TestIsLiteral(t *testing.T) {
	for source, want := range map[string]bool{"": true, "text": true, `\${a}`: true, "${'a'}": false, "a ${b}": false} {
		if e, err := juel.Compile(source); err != nil || e.IsLiteral() != want {
			t.Errorf("%s: want literal to be %v (%v)", source, want, err)
		}
	}
}

func TestErrorsCanBeToldApart(t *testing.T) {
	for source, unknownProperty := range map[string]bool{
		"${absent}": true, "${status.size}": true, "${none.trim()}": true, "${status.foo()}": false, "${1 % 0}": false,
	} {
		_, err := eval(source, newScope())
		if exception, ok := errors.AsType[*value.Exception](err); !ok || exception.Class != value.EngineException {
			t.Errorf("%s: %v is not the engine's exception", source, err)
		}
		if errors.Is(err, juel.ErrUnknownProperty) != unknownProperty {
			t.Errorf("%s: want ErrUnknownProperty to match %v: %v", source, unknownProperty, err)
		}
	}

	_, err := eval("${mailer.send()}", newScope())
	if unknown, ok := errors.AsType[*juel.UnknownIdentifierError](err); !ok || *unknown != (juel.UnknownIdentifierError{Name: "mailer", Receiver: true}) {
		t.Errorf("%v does not name the bean", err)
	}

	scope := newScope()
	scope.Refusal = errors.New("refused")
	if _, err := eval("${execution.setVariable('a', 1)}", scope); !errors.Is(err, scope.Refusal) {
		t.Errorf("%v lost the scope's error", err)
	}
}

func TestWhatTheFakeLacksIsNamed(t *testing.T) {
	for source, want := range map[string]string{
		"${status.getBytes()}":                                     "the method java.lang.String.getBytes()",
		"${status.format('%d', 1)}":                                "the method java.lang.String.format(java.lang.String, java.lang.Long)",
		"${status.bytes}":                                          "the property java.lang.String.bytes",
		"${execution.setVariable('a', flags.keySet())}":            "storing a java.util.LinkedHashMap$LinkedKeySet",
		"${JSON(dateTime())}":                                      "mapping a org.joda.time.DateTime to JSON",
		"${names.add(doc)}":                                        "JacksonJsonNode to JSON",
		"${list.stream()}":                                         "the method java.util.ArrayList.stream()",
		"${execution.getProcessEngine()}":                          "ExecutionEntity.getProcessEngine()",
		"${status.matches('(?=a)b')}":                              "the regular expression '(?=a)b'",
		"${doc.jsonPath('$.lines.sum()')}":                         "the JsonPath '$.lines.sum()'",
		"${dateTime().toString('G')}":                              "'G' in the date pattern",
		"${XML('<a/>').xPath('/a')}":                               "DomXmlElement.xPath",
		"${list.add(list)}":                                        "contains itself",
		"${status.repeat(9999).repeat(9999)}":                      "more than 64 MiB",
		"${S('[99999999999999999999]').elements()[0].value() + 1}": "java.math.BigInteger",

		"${" + strings.Repeat("(", 1e6):         "nests more than 1000 deep",
		"${" + strings.Repeat("a?b:", 1e5):      "nests more than 1000 deep",
		"${" + strings.Repeat("1+", 1e5) + "1}": "nests more than 1000 deep",
		"${a" + strings.Repeat(".b", 1e5) + "}": "nests more than 1000 deep",
	} {
		_, err := eval(source, newScope())
		if _, ok := errors.AsType[*value.UnsupportedError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50s: got %.200v, want unsupported: %s", source, err, want)
		}
	}
}

// History and the undo log keep earlier values, so no change may reach them.
func TestChangesLeaveEarlierValuesAlone(t *testing.T) {
	scope := newScope()
	list, doc := scope.Variables["list"], scope.Variables["doc"]
	before := list.String() + doc.String()
	const lines = "${doc.prop('lines').elements()}"
	for _, step := range [][2]string{
		{lines, `[{"n":1}]`},
		{"${doc.prop('lines').elements().clear()}${doc.prop('lines').append(2).elements()}", `[{"n":1}, 2]`},
		{lines, `[{"n":1}]`},
	} {
		if got, err := eval(step[0], scope); got.String() != step[1] {
			t.Errorf("%s gave %v, %v; want %s", step[0], got, err, step[1])
		}
	}
	if _, err := eval("${list.add(2)}${list['add'](3)}${doc.prop('order').prop('total', 0)}", scope); err != nil {
		t.Fatal(err)
	}
	if after := list.String() + doc.String(); after != before {
		t.Errorf("%s became %s", before, after)
	}
	if got := scope.Variables["list"].String(); got != "[1, a, 2, 3]" {
		t.Errorf("the list is now %s", got)
	}
}

var typical = map[string]string{
	"comparison": "${amount > 1000 && status == 'open'}",
	"map":        "${!empty flags.urgent && flags.urgent}",
	"method":     "${status.startsWith('op') && list.size() > 1}",
	"json":       "${doc.prop('order').prop('total').numberValue() > 10}",
}

func BenchmarkEval(b *testing.B) {
	for name, source := range typical {
		b.Run(name, func(b *testing.B) {
			e, _ := juel.Compile(source)
			scope := newScope()
			b.ReportAllocs()
			for b.Loop() {
				if v, err := e.Eval(scope); err != nil || !v.Bool() {
					b.Fatal(v, err)
				}
			}
		})
	}
}

func BenchmarkCompile(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		if _, err := juel.Compile(typical["comparison"]); err != nil {
			b.Fatal(err)
		}
	}
}

func FuzzEval(f *testing.F) {
	for _, source := range typical {
		f.Add(source)
	}
	f.Add(`a \${b} #{none ? -1.5e3 : list[0] mod '2'}`)
	f.Add(`${status.replaceAll('(o)*', '$1').split('e', 2)[1].substring(1).indexOf('n', 0)}`)
	f.Add(`${doc.jsonPath("$..lines[?(@.n >= 1 || !@['x'])]").element().append(flags).removeAt(-1)}`)
	f.Add(`${dateTime().plusMonths(1).withDayOfWeek(3).toString("yy'T'MMM")}`)
	f.Add(`${execution.setVariable('x', JSON(flags).mapTo('java.util.Map<java.lang.String,java.lang.Long>'))}${x.put(1, list)}`)
	f.Fuzz(func(t *testing.T, source string) {
		v, err := eval(source, newScope())
		if err != nil {
			return
		}
		if variable, err := v.Variable(); err == nil && variable.Kind() > value.Object {
			t.Errorf("%s gave a variable of kind %s", v, variable.Kind())
		}
	})
}
