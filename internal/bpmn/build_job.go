package bpmn

func (e *Element) readAsync(n *node) {
	exclusive, set := lookupExt(n, "exclusive")
	e.Exclusive = !set || exclusive == "true"
	e.AsyncBefore = ext(n, "asyncBefore") == "true" || ext(n, "async") == "true"
	e.AsyncAfter = ext(n, "asyncAfter") == "true"
}

// checkJobOwner refuses an asynchronous element without an id, which Camunda trips over at the next element.
func (b *builder) checkJobOwner(n *node, e *Element) {
	if b.namelessJob != nil {
		b.abortExplained(b.namelessJob, nullIn("String.equals(Object)", "impl.jobexecutor.JobDeclaration.getActivityId()"),
			"An asynchronous element must have an id")
		b.namelessJob = nil
	}
	if !n.Has("id") && (e.AsyncBefore || e.AsyncAfter) {
		b.namelessJob = n
	}
}

// retryCycles reads the camunda:failedJobRetryTimeCycle of e, and of its multi-instance body.
func (b *builder) retryCycles(n *node, e *Element) {
	if body := e.Outer(); body != e {
		b.retryCycle(n, body, e.Kind)
		n = first(n.Named("multiInstanceLoopCharacteristics"))
	}
	b.retryCycle(n, e, e.Kind)
}

func (b *builder) retryCycle(n *node, e *Element, kind Kind) {
	const name = "failedJobRetryTimeCycle"
	container := extensions(n)
	cycles := extChildren(container, name)
	if legacy := first(container.Named(name)); legacy != nil && legacy.Space == "http://www.camunda.com/fox" {
		cycles = container.Named(name)
	}
	heeded := kind != ManualTask && (e.AsyncBefore || e.AsyncAfter || e.Trigger() == Timer || kind == ThrowEvent)
	if heeded {
		b.single(cycles)
	}
	cycle := first(cycles)
	if cycle == nil || cycle.Text == "" {
		return
	}
	e.DeclaredRetryCycle = &Property{Name: name, Value: cycle.Text, Line: cycle.Line}
	if heeded {
		e.JobRetryCycle = b.expr(cycle, cycle.Text)
	}
}
