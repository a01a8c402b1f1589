package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/internal/bpmn/xmltree"
)

// content checks the children and the text of n.
func (v *validator) content(n *xmltree.Node, t *complexType) {
	if len(t.choices[0]) == 0 {
		v.lax(n)
		if n.Children != nil || n.Text != "" {
			v.report(n, n.Closed, "cvc-complex-type.2.1: Element '%s' must have no character or element information item [children], "+
				"because the type's content type is empty.", n.Qualified())
		}
		return
	}
	at, inOrder := cursor{choices: t.choices}, true
	for _, child := range n.Children {
		global := v.global(child)
		var step *particle
		if inOrder {
			if step = at.advance(child, global); step == nil {
				v.report(child, child.Opened, "%s", at.misplaced(child))
				inOrder = false // only the first stray child is reported
			}
		}
		if step == nil {
			step = t.anyStep(child, global)
		}
		switch {
		case step != nil && step.simple.name != "":
			v.simpleElement(child, step.simple)
		case step != nil && step.complex != nil && !step.global:
			v.element(child, step.complex)
		default:
			v.element(child, global)
		}
	}
	if !t.mixed && strings.TrimFunc(n.Text, isSpace) != "" {
		v.report(n, n.Closed, "cvc-complex-type.2.3: Element '%s' cannot have character [children], "+
			"because the type's content type is element-only.", n.Qualified())
	}
	if inOrder && !at.complete() {
		v.report(n, n.Closed, "%s", at.incomplete(n))
	}
}

func (p *particle) matches(n *xmltree.Node, global *complexType) bool {
	switch {
	case p.global:
		return global.standsFor(p.complex)
	case p.name.local == "##other":
		return n.Space != "" && n.Space != p.name.space
	}
	return p.name.local == "##any" || p.name == name{n.Space, n.Local}
}

// anyStep returns a step that takes n, wherever it stands.
func (t *complexType) anyStep(n *xmltree.Node, global *complexType) *particle {
	for _, steps := range t.choices {
		for i := range steps {
			if steps[i].matches(n, global) {
				return &steps[i]
			}
		}
	}
	return nil
}

// A cursor follows an element's children through its type's sequences.
type cursor struct {
	choices [][]particle // those that the children so far fit
	step    int
	count   int // of the children that took this step
}

// next yields each step that may take another child, with its choice and index.
func (c *cursor) next(yield func(choice, step int) bool) {
	for choice, steps := range c.choices {
		for step, count := c.step, c.count; step < len(steps); step, count = step+1, 0 {
			if count < steps[step].max && !yield(choice, step) {
				return
			}
			if count < steps[step].min {
				break
			}
		}
	}
}

// advance moves past n and returns the step that takes it, or nil if none does.
func (c *cursor) advance(n *xmltree.Node, global *complexType) *particle {
	for choice, step := range c.next {
		p := &c.choices[choice][step]
		if !p.matches(n, global) {
			continue
		}
		if step != c.step {
			c.step, c.count = step, 0
		}
		c.count++
		if last := c.choices[len(c.choices)-1]; choice > 0 || step >= len(last) || last[step].name != p.name {
			c.choices = c.choices[choice : choice+1] // past the part that the choices share
		}
		return p
	}
	return nil
}

func (c *cursor) complete() bool {
	return slices.ContainsFunc(c.choices, func(steps []particle) bool {
		return c.count >= steps[c.step].min && !slices.ContainsFunc(steps[c.step+1:], func(p particle) bool { return p.min > 0 })
	})
}

func (c *cursor) expected() string {
	var names []string
	for choice, step := range c.next {
		text := c.choices[choice][step].name.String()
		if !slices.Contains(names, text) {
			names = append(names, text)
		}
	}
	return "{" + strings.Join(names, ", ") + "}"
}

func (n name) String() string {
	switch {
	case n.local == "##other":
		return `WC[##other:"` + n.space + `"]`
	case n.local == "##any":
		return "WC[##any]"
	case n.space == "":
		return n.local
	}
	return `"` + n.space + `":` + n.local
}

const oneMore = "One more instance is required to satisfy this constraint."

// shortStep returns the current step if it has begun and needs more children.
func (c *cursor) shortStep() *particle {
	if p := &c.choices[0][min(c.step, len(c.choices[0])-1)]; c.count > 0 && c.count < p.min && len(c.choices) == 1 {
		return p
	}
	return nil
}

func (c *cursor) misplaced(n *xmltree.Node) string {
	if p := c.shortStep(); p != nil {
		return fmt.Sprintf("cvc-complex-type.2.4.g: Invalid content was found starting with element '%s'. '%s' is expected to occur "+
			"a minimum of '%d' times in the current sequence. %s", n.Qualified(), p.name, p.min, oneMore)
	}
	expected := c.expected()
	if expected == "{}" {
		return fmt.Sprintf("cvc-complex-type.2.4.d: Invalid content was found starting with element '%s'. "+
			"No child element is expected at this point.", n.Qualified())
	}
	found := n.Qualified()
	if n.Space != "" {
		found = "{" + name{n.Space, n.Local}.String() + "}"
	}
	return fmt.Sprintf("cvc-complex-type.2.4.a: Invalid content was found starting with element '%s'. One of '%s' is expected.", found, expected)
}

func (c *cursor) incomplete(n *xmltree.Node) string {
	if p := c.shortStep(); p != nil {
		return fmt.Sprintf("cvc-complex-type.2.4.i: The content of element '%s' is not complete. '%s' is expected to occur "+
			"a minimum of '%d' times. %s", n.Qualified(), p.name, p.min, oneMore)
	}
	return fmt.Sprintf("cvc-complex-type.2.4.b: The content of element '%s' is not complete. One of '%s' is expected.", n.Qualified(), c.expected())
}
