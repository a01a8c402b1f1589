package bpmn

func (b *builder) throwEvent(n *node, e *Element) {
	b.throwDefinition(b.classify(n, e, intermediateThrows), e)
	if e.Trigger() == None {
		e.Type = "intermediateNoneThrowEvent"
	}
	b.finish(n, e)
	b.checkMessageImplementation(e, n)
}

func (b *builder) endEvent(n *node, parent *Element) {
	e := b.add(n, EndEvent, parent)
	e.Type = "noneEndEvent"
	b.throwDefinition(b.classify(n, e, ends), e)
	b.mappings(n, e)
	b.finish(n, e)
	b.checkMessageImplementation(e, n)
}

func (b *builder) checkMessageImplementation(e *Element, n *node) {
	if e.Trigger() == Message && e.Implementation == nil {
		b.fail(first(n.Named(definitionTags[Message])), noImplementation(e.Type))
	}
}

// throwDefinition reads what the throwing event e does.
func (b *builder) throwDefinition(n *node, e *Element) {
	switch event := e.Event; event.Trigger {
	case Message:
		if !namesImplementation(n) {
			event.Trigger, e.Type = None, n.Parent.Local // Camunda sends no message by itself
			return
		}
		event.Name = b.messages[b.localID(n.Get("messageRef"))]
		b.implementation(n, n.Parent, e)
	case Signal:
		if event.Name = b.signalName(n, e); event.Name != nil {
			event.Payload, event.BusinessKey = b.inMappings(n)
			event.Async = ext(n, "async") == "true"
		}
	case Error:
		b.throwError(n, e)
	case Escalation:
		b.throwEscalation(n, e)
	case Compensation:
		b.throwCompensation(n, e)
	case Cancel:
		e.IsScope = true
		if e.Parent.Kind != Transaction {
			b.fail(n, "end event with cancelEventDefinition only supported inside transaction subprocess", e.ID)
		}
	}
}

func (b *builder) throwError(n *node, e *Element) {
	def := b.errorRef(n)
	e.Event.Code, e.Event.ErrorMessage = def.code, def.message
	switch ref := n.Get("errorRef"); {
	case ref == "":
		b.fail(n, "'errorRef' attribute is mandatory on error end event", e.ID)
	case def.code == "":
		b.fail(n, "'errorCode' is mandatory on errors referenced by throwing error event definitions, but the error '"+
			ref+"' does not define one.", e.ID)
	}
}

func (b *builder) throwEscalation(n *node, e *Element) {
	code, found := b.escalationRef(n, e)
	e.Event.Code = code
	switch {
	case !n.Has("escalationRef"):
		b.fail(n, "escalationEventDefinition does not have required attribute 'escalationRef'", e.ID)
	case found && code == "" && e.Kind == EndEvent:
		b.fail(n, "escalation end event must have an 'escalationCode'", e.ID)
	case found && code == "":
		b.fail(n, "throwing escalation event must have an 'escalationCode'", e.ID)
	}
}
