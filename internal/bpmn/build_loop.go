package bpmn

import "strings"

// multiInstanceBody makes the scope that holds the instances of the activity n.
func (b *builder) multiInstanceBody(n, characteristics *node, parent *Element) *Element {
	loop := &Loop{}
	body := &Element{
		ID: orNull(n, "id") + "#multiInstanceBody", Kind: MultiInstanceBody, Type: "multiInstanceBody", Line: n.Line,
		Process: b.process, Parent: parent, IsScope: true, Loop: loop, offset: n.Offset,
	}
	b.register(n, body)
	fail := func(message string) { b.fail(characteristics, message, body.ID) }

	loop.Sequential = b.flag(characteristics, "isSequential",
		`the return value of "org.camunda.bpm.engine.impl.bpmn.parser.BpmnParse.parseBooleanAttribute(String, boolean)"`)
	if cardinality := b.child(characteristics, "loopCardinality"); cardinality != nil {
		if cardinality.Text == "" {
			fail("loopCardinality must be defined for a multiInstanceLoopCharacteristics definition ")
		}
		loop.Cardinality = b.expr(cardinality, cardinality.Text)
	}
	if condition := b.child(characteristics, "completionCondition"); condition != nil {
		loop.CompletionCondition = b.expr(condition, condition.Text)
	}

	collection, hasCollection := lookupExt(characteristics, "collection")
	if hasCollection {
		b.collection(characteristics, collection, loop)
	}
	if input := b.child(characteristics, "loopDataInputRef"); input != nil {
		hasCollection = true
		b.collection(input, input.Text, loop)
	}
	var hasVariable bool
	loop.ElementVariable, hasVariable = lookupExt(characteristics, "elementVariable")
	if item := b.child(characteristics, "inputDataItem"); item != nil {
		loop.ElementVariable, hasVariable = item.Lookup("", "name")
	}

	if !hasCollection && loop.Cardinality == nil {
		fail("Either loopCardinality or loopDataInputRef/activiti:collection must be set")
	}
	if !hasCollection && hasVariable {
		fail("LoopDataInputRef/activiti:collection must be set when using inputDataItem or activiti:elementVariable")
	}
	return body
}

func (b *builder) collection(n *node, text string, loop *Loop) {
	if strings.Contains(text, "{") {
		loop.Collection = b.expr(n, text)
	} else {
		loop.CollectionVariable = text
	}
}
