package modelgen

import (
	"fmt"

	"github.com/taskrig/taskrig/internal/juel"
)

var (
	flags   = []string{"a", "b", "c"} // Booleans that steer conditions
	targets = []string{"x", "y", "z"} // written by mappings and listeners
	scripts = []string{"1 + 1", "'x' + execution.getVariable('n')", "execution.setVariable('y', 2.5); true", "execution.getVariable('a') ? 'yes' : null"}
)

func (g *generator) condition() string {
	if g.maybe("expression", 35) {
		return g.expressions.Condition()
	}
	flag := pick(g, flags...)
	return pick(g, "${"+flag+"}", "${!"+flag+"}", "${"+flag+" || n == 2}", "${n > 1}", "${answer == 'yes'}", "${execution.hasVariable('x')}")
}

func (g *generator) value() string {
	for g.maybe("expression", 50) {
		// A syntax error would waste the whole model.
		text := g.expressions.Any()
		if _, err := juel.Compile(text); err == nil {
			return text
		}
	}
	return pick(g, "${n + 1}", "${answer}", "${!a}", "text ${n}", "${execution.getVariable('x')}", "${execution.getVariable('y')}",
		"${execution.getVariable('loopCounter')}", "${execution.currentActivityId}", "${now()}", "${execution.getVariableLocal('z')}")
}

// effect is an expression that writes a variable. The trail shows in which order listeners ran.
func (g *generator) effect() string {
	return pick(g,
		fmt.Sprintf("${execution.setVariable('trail', ''.concat(execution.getVariable('trail')).concat(' %d'))}", g.IntN(100)),
		fmt.Sprintf("${execution.setVariable('trail', ''.concat(execution.getVariable('trail')).concat(' %d'))}", g.IntN(100)),
		fmt.Sprintf("${execution.setVariable('%s', %t)}", pick(g, flags...), g.chance(50)),
		fmt.Sprintf("${execution.setVariableLocal('%s', n)}", pick(g, targets...)),
		fmt.Sprintf("${execution.removeVariable('%s')}", pick(g, targets...)))
}

func (g *generator) listen(n *node, events ...string) {
	for g.maybe("listener", 30) {
		n.extend(newNode("camunda:executionListener", "event", pick(g, events...), "expression", g.effect()))
	}
}

func (g *generator) mappings(n *node, withOutputs bool) {
	if !g.maybe("mapping", 60) {
		return
	}
	mappings := newNode("camunda:inputOutput")
	for range g.IntN(3) {
		mappings.add(g.parameter("camunda:inputParameter"))
	}
	for withOutputs && g.chance(45) {
		mappings.add(g.parameter("camunda:outputParameter"))
	}
	n.extend(mappings)
}

func (g *generator) parameter(tag string) *node {
	if g.chance(20) {
		return textNode(tag, "${!"+pick(g, flags...)+"}", "name", pick(g, flags...))
	}
	return g.content(newNode(tag, "name", pick(g, targets...)), 0)
}

// content fills a node with text, a list or a map.
func (g *generator) content(n *node, depth int) *node {
	switch form := g.IntN(10); {
	case form == 0 && depth < 2:
		list := newNode("camunda:list")
		for range g.IntN(3) {
			list.add(textNode("camunda:value", g.value()))
		}
		return n.add(list)
	case form == 1 && depth < 2:
		entries := newNode("camunda:map")
		for _, key := range []string{"k", "${answer}"}[:1+g.IntN(2)] {
			entries.add(g.content(newNode("camunda:entry", "key", key), depth+1))
		}
		return n.add(entries)
	case form == 2:
		n.text = pick(g, "", "42", " padded ", "true")
	default:
		n.text = g.value()
	}
	return n
}
