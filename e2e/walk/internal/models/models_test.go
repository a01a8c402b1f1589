package models_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/taskrig/taskrig/e2e/walk/internal/lockstep"
	"github.com/taskrig/taskrig/e2e/walk/internal/models"
	"github.com/taskrig/taskrig/internal/bpmn"
)

func process(key, body string) string {
	return `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:c="http://camunda.org/schema/1.0/bpmn" targetNamespace="t">
		<process id="` + key + `" isExecutable="true"><startEvent id="start"/>` + body + `</process></definitions>`
}

func open(t *testing.T, files map[string]string) models.Library {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	library, err := models.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return library
}

func TestVariablesCanMakeAConditionTrue(t *testing.T) {
	for condition, want := range map[string]string{
		`${v}`:                                  `{"value":true}`,
		`${v == 'RED' or w}`:                    `{"value":"RED"}`,
		`${10 &lt; v}`:                          `{"value":11}`,
		`${!empty v.a &amp;&amp; v.b.c eq "x"}`: `{"value":{"a":true,"b":{"c":"x"}}}`,
		`${v.equals('on')}`:                     `{"value":"on"}`,
		`${v.prop('n').numberValue() > 2}`:      `{"type":"Json","value":"{\"n\":3}"}`,
		`${v.size() > 0}`:                       `{"value":["one"]}`,
		`${execution.getVariable('v') != null}`: `{"value":"set"}`,
	} {
		variables := models.Read(lockstep.Models{"m": "<conditionExpression>" + condition + "</conditionExpression>"}).Variables
		r := rand.New(rand.NewPCG(1, 1))
		var drawn []string
		for range 200 {
			drawn = append(drawn, string(lockstep.Body(variables.Draw("v", r))))
		}
		if !slices.Contains(drawn, want) {
			t.Errorf("%s: never drew %s, only the like of %s", condition, want, drawn[:5])
		}
	}
}

func TestWhatNeedsAJVMIsRewritten(t *testing.T) {
	file := open(t, map[string]string{"p.bpmn": process("p", `
		<serviceTask id="a" c:class="foreign.A"><extensionElements><c:executionListener event="end" delegateExpression="${foreign}"/></extensionElements></serviceTask>
		<serviceTask id="b" c:expression="${foreign.run(execution)}" c:resultVariable="r"/>
		<serviceTask id="c" c:type="shell"/>
		<businessRuleTask id="d" c:decisionRef="foreign"/>
		<scriptTask id="e" scriptFormat="groovy"><script>foreign()</script></scriptTask>
		<scriptTask id="f" scriptFormat="javascript"><script>Java.type('foreign')</script></scriptTask>
		<scriptTask id="g" scriptFormat="javascript"><script>1 + 1</script></scriptTask>`)})[0]

	if _, err := bpmn.Parse("p.bpmn", []byte(file.Portable), bpmn.Options{}); err != nil {
		t.Fatal(err)
	}
	if file.Rewritten != 7 || strings.Contains(file.Portable, "foreign") || strings.Contains(file.Portable, "shell") || !strings.Contains(file.Portable, "1 + 1") {
		t.Errorf("rewrote %d places:\n%s", file.Rewritten, file.Portable)
	}
}

func TestCalleesAreDeployedAlong(t *testing.T) {
	library := open(t, map[string]string{
		"a.bpmn": process("a", `<callActivity id="call" calledElement="b"/>`),
		"b.bpmn": process("b", `<callActivity id="back" calledElement="a"/><callActivity id="on" calledElement="elsewhere"/>`),
		"c.bpmn": process("c", ""),
	})
	var keys []string
	for _, p := range models.Read(library.WithCallees(library[0])).Processes {
		keys = append(keys, p.Key)
	}
	if want := []string{"a", "b", "elsewhere"}; !slices.Equal(keys, want) {
		t.Errorf("deployed %v, want %v", keys, want)
	}
}
