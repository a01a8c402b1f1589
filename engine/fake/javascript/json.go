package javascript

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/dop251/goja"

	"github.com/taskrig/taskrig/internal/value"
)

// wordJSONErrors makes JSON.parse fail in GraalJS's words, as it is how scripts most often fail.
func (r *run) wordJSONErrors() {
	object, syntaxError := r.vm.Get("JSON").ToObject(r.vm), r.vm.Get("SyntaxError")
	parse, _ := goja.AssertFunction(object.Get("parse"))
	r.check(object.Set("parse", func(call goja.FunctionCall) goja.Value {
		text := call.Argument(0).String()
		if problem := jsonProblem(text); problem != "" {
			failure, _ := r.vm.New(syntaxError, r.vm.ToValue(problem))
			panic(failure)
		}
		result, err := parse(object, r.vm.ToValue(text), call.Argument(1))
		if err != nil {
			panic(err) // goja throws it on
		}
		return result
	}))
}

// jsonProblem returns "" if text is JSON.
func jsonProblem(text string) string {
	syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage)))
	if !ok {
		return ""
	}
	at := int(syntax.Offset) - 1
	switch problem := syntax.Error(); {
	case strings.HasPrefix(problem, "unexpected end"):
		return "Unexpected end of JSON input"
	case strings.HasSuffix(problem, "after top-level value"):
		return "JSON cannot be fully parsed"
	case strings.HasSuffix(problem, "after object key"):
		return ": expected"
	case strings.HasSuffix(problem, "after array element"):
		return "closing quote ] expected"
	case strings.Contains(problem, "in literal"): // a word that only began like true, false or null
		at = len(strings.TrimRight(text[:at], "truefalsn"))
	}
	return fmt.Sprintf("Unexpected token %s in JSON at position %d", value.Truncate(text[at:], 1), value.Length(text[:at]))
}
