package javascript

// Agreement with GraalJS is tested in e2e/walk/expressions. Here is what only the fake has.

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/taskrig/taskrig/internal/java/javatest"
	"github.com/taskrig/taskrig/internal/juel"
	"github.com/taskrig/taskrig/internal/script"
	"github.com/taskrig/taskrig/internal/value"
)

func runScript(source string) (value.Value, error) {
	return script.Run("JavaScript", source, javatest.New(`{"list": [1]}`))
}

// allow replaces the budget until the test ends.
func allow(t *testing.T, b budget) {
	swap := func() {
		mu.Lock()
		defer mu.Unlock()
		allowed, b = b, allowed
	}
	swap()
	t.Cleanup(swap)
}

func TestGreedyScriptIsStopped(t *testing.T) {
	allow(t, budget{time: time.Minute, heap: 1 << 20})
	if _, err := runScript("var all = []; for (;;) all.push('x'.repeat(1000))"); err == nil || !strings.Contains(err.Error(), "takes more than 1 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestAnUnknownReceiverMayBeABean(t *testing.T) {
	for source, want := range map[string]bool{"mailer.send(list)": true, "list.add(mailer)": false, "mailer.host": false} {
		_, err := runScript(source)
		if unknown, got := errors.AsType[*juel.UnknownIdentifierError](err); err == nil || errors.Is(err, juel.ErrUnknownProperty) || got != want || got && unknown.Name != "mailer" {
			t.Errorf("%s: got %v", source, err)
		}
	}
}

func TestEndlessScriptIsStoppedInsideABubble(t *testing.T) {
	allow(t, budget{time: 1, heap: 1 << 40})
	for _, source := range []string{"for (;;) try { for (;;); } catch (e) {}", "throw {toString() { for (;;); }}", "JSON.parse('1', () => { for (;;); })"} {
		synctest.Test(t, func(t *testing.T) {
			if _, err := runScript(source); err == nil || !strings.Contains(err.Error(), "that runs for more than") {
				t.Errorf("%s: got %v", source, err)
			}
		})
	}
}

func TestJavaNeedsAStubEvenIfTheScriptCatches(t *testing.T) {
	for source, want := range map[string]string{
		"Java.type('com.acme.Mailer')":           "com.acme.Mailer",
		"Java.extend(Object)":                    "Java.extend",
		"java.util.UUID.randomUUID()":            "java.util.UUID",
		"java.lang.System.exit(1)":               "java.lang.System.exit",
		"execution.getProcessEngineServices()":   "getProcessEngineServices()",
		"execution.setVariable('a', [1])":        "use a String, a Json or a Java collection",
		"list.stream()":                          "java.util.ArrayList.stream()",
		"list.add(list)":                         "contains itself",
		"var o = {}; o.a = o; S('[]').append(o)": "nests more than",
	} {
		_, err := runScript("try { " + source + " } catch (e) {}")
		if !errors.Is(err, script.ErrNeedsJVM) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want it to need a stub for %s", source, err, want)
		}
	}
}

func TestScriptThrowsBPMNError(t *testing.T) {
	_, err := runScript("throw new org.camunda.bpm.engine.delegate.BpmnError('late', 'too late')")
	if thrown, ok := errors.AsType[*script.BPMNError](err); !ok || *thrown != (script.BPMNError{Code: "late", Message: "too late"}) {
		t.Errorf("got %v", err)
	}
}

func TestBrokenScriptsFail(t *testing.T) {
	for source, want := range map[string]string{
		"list.forEach(null)":            "java.lang.NullPointerException",
		strings.Repeat("(", 1e5):        "PolyglotException: ",
		"JSON.parse('1', () => absent)": "ReferenceError: absent is not defined",
		"var = 1":                       "PolyglotException: SyntaxError: Unexpected token",
		"(function f() { f() })()":      "RangeError: Maximum call stack size exceeded",
		"throw Object.create(null)":     "an object that cannot be printed",
		"list.get('0')":                 "TypeError: invokeMember (get) on java.util.ArrayList",
		"list.forEach(n => absent)":     "ReferenceError: absent is not defined",
	} {
		if _, err := runScript(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50s: got %v, want %s", source, err, want)
		}
	}
}

func TestDateFollowsTheEngine(t *testing.T) {
	if got, err := runScript("new Date().toISOString()"); got.Text() != "2031-01-31T09:00:00.000Z" {
		t.Errorf("got %v, %v", got, err)
	}
}

func BenchmarkScript(b *testing.B) {
	scope := javatest.New(`{"amount": 1200}`)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := script.Run("javascript", "execution.setVariable('large', amount > 1000)", scope); err != nil {
			b.Fatal(err)
		}
	}
}
