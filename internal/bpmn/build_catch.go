package bpmn

import (
	"cmp"
	"slices"
)

// A subscription is something that a scope waits for. Most may occur only once.
type subscription struct {
	scope   *Element
	kind    Kind // set where start and boundary events are counted apart
	trigger Trigger
	name    string
}

// subscribe counts a subscription, and returns how many like it came before.
func (b *builder) subscribe(s subscription) int {
	b.subscriptions[s]++
	return b.subscriptions[s] - 1
}

// catchDefinition reads what the catching event e waits for.
func (b *builder) catchDefinition(n *node, e *Element) {
	switch event := e.Event; event.Trigger {
	case Message:
		b.catchMessage(n, e)
	case Signal:
		if event.Name = b.signalName(n, e); event.Name != nil {
			b.subscribeByName(n, e)
		}
	case Timer:
		b.catchTimer(n, e)
	case Error:
		def := b.errorRef(n)
		event.Code, event.emptyCode = def.code, def.hasCode && def.code == ""
		event.CodeVariable, event.MessageVariable = ext(n, "errorCodeVariable"), ext(n, "errorMessageVariable")
	case Escalation:
		b.catchEscalation(n, e)
	case Conditional:
		b.catchCondition(n, e)
	case Link:
		b.catchLink(n, e)
	case Compensation:
		b.catchCompensation(n, e)
	case Cancel:
		b.catchCancel(n, e)
	}
}

func (e *Element) startsProcess() bool { return e.Kind == StartEvent && e.Parent.Kind == ProcessRoot }

// catchMessage reads the messageRef of n, an event definition or a receive task.
func (b *builder) catchMessage(n *node, e *Element) {
	if !n.Has("messageRef") {
		b.fail(n, "attribute 'messageRef' is required", e.ID)
	}
	ref := orNull(n, "messageRef")
	name, found := b.messages[b.localID(ref)]
	if !found {
		b.failAndGiveUp(n, "Invalid 'messageRef': no message with id '"+ref+"' found.", e.ID)
		return
	}
	e.Event.Name = name
	if e.startsProcess() {
		if name != nil && !name.IsLiteral() {
			b.fail(n, "Invalid message name '"+name.Text+"' for element '"+n.Local+
				"': expressions in the message start event name are not allowed!", e.ID)
		}
		n = n.Parent
	}
	if name == nil || trim(name.Text) == "" {
		b.fail(n, "Cannot have a message event subscription with an empty or missing name", e.ID)
	}
	if name != nil {
		b.subscribeByName(n, e)
	}
}

func (b *builder) subscribeByName(n *node, e *Element) {
	if e.Kind == BoundaryEvent && !n.Parent.Has("id") {
		b.fail(n, "boundary event has no id")
	}
	s := subscription{scope: cmp.Or(e.Host, e), trigger: e.Trigger(), name: e.Event.Name.Text}
	if e.startsProcess() {
		s.scope, s.kind = e.Parent, StartEvent
	}
	if b.subscribe(s) > 0 {
		b.fail(n, "Cannot have more than one "+s.trigger.String()+" event subscription with name '"+s.name+"' for scope '"+scopeID(s.scope)+"'", e.ID)
	}
}

// scopeID is the id of a scope during deployment, when a definition has none yet.
func scopeID(scope *Element) string {
	if scope.Kind == ProcessRoot {
		return "null"
	}
	return scope.ID
}

func (b *builder) signalName(n *node, e *Element) *Expr {
	ref, set := n.Lookup("", "signalRef")
	name := b.signals[b.localID(ref)]
	switch {
	case !set:
		b.fail(n, "signalEventDefinition does not have required property 'signalRef'", e.ID)
		if e.Kind != ThrowEvent && e.Kind != EndEvent {
			b.giveUp("")
		}
	case name == nil:
		b.failAndGiveUp(n, "Could not find signal with id '"+ref+"'", e.ID)
	}
	return name
}

func (b *builder) catchTimer(n *node, e *Element) {
	e.Event.Timer = b.timer(n, e)
	if cycle := first(n.Named("timeCycle")); cycle != nil && e.Event.Interrupting {
		kind := "interrupting start"
		if e.Kind == BoundaryEvent {
			kind = "cancelling boundary"
		}
		b.warn(cycle, "It is not recommended to use a "+kind+" timer event with a time cycle.", e.ID)
	}
}

func (b *builder) timer(n *node, e *Element) *TimerDefinition {
	tags := [...]string{TimeDate: "timeDate", TimeDuration: "timeDuration", TimeCycle: "timeCycle"}
	for _, kind := range [...]TimerKind{TimeDate, TimeCycle, TimeDuration} {
		if when := b.child(n, tags[kind]); when != nil {
			timer := &TimerDefinition{kind, b.expr(when, trim(when.Text))}
			if e.ID == "" {
				b.fail(n, `Attribute "id" is required!`)
			}
			return timer
		}
	}
	b.failAndGiveUp(n, "Timer needs configuration (either timeDate, timeCycle or timeDuration is needed).", e.ID)
	return nil
}

// errorRef resolves n's errorRef. One that names no error is itself the code.
func (b *builder) errorRef(n *node) errorDef {
	ref, set := n.Lookup("", "errorRef")
	if def, found := b.errorDefs[ref]; found && set {
		return def
	}
	return errorDef{code: ref, hasCode: set}
}

// escalationRef resolves n's escalationRef to a code.
func (b *builder) escalationRef(n *node, e *Element) (code string, ok bool) {
	ref, set := n.Lookup("", "escalationRef")
	if code, ok = b.escalations[ref]; set && !ok {
		b.fail(n, "could not find escalation with id '"+ref+"'", e.ID)
	}
	return code, ok && set
}

func (b *builder) catchEscalation(n *node, e *Element) {
	code, _ := b.escalationRef(n, e)
	e.Event.Code, e.Event.CodeVariable = code, ext(n, "escalationCodeVariable")

	what, plural := "escalation boundary event", "escalation boundary events"
	if e.Kind == StartEvent {
		what, plural = "escalation event subprocess", "escalation event subprocesses"
	}
	rivals := subscription{scope: e.Host, kind: e.Kind, trigger: Escalation}
	earlier := b.escalationCodes[rivals]
	b.escalationCodes[rivals] = append(earlier, code)
	for _, other := range earlier[:min(len(earlier), maxProblems)] {
		switch {
		case code == "" && other == "":
			b.fail(n, "The same scope can not contains more than one "+what+" without escalation code. "+
				"An "+what+" without escalation code catch all escalation events.", e.ID)
		case code == "" || other == "":
			b.fail(n, "The same scope can not contains an "+what+" without escalation code and another one with escalation code. "+
				"The "+what+" without escalation code catch all escalation events.", e.ID)
		case code == other:
			b.fail(n, "multiple "+plural+" with the same escalationCode '"+code+"' are not supported on same scope", e.ID)
		}
		if len(b.errors) == maxProblems {
			return
		}
	}
}

func (b *builder) catchCondition(n *node, e *Element) {
	condition := b.child(n, "condition")
	if condition == nil {
		b.failAndGiveUp(n, "Conditional event must contain an expression for evaluation.", e.ID)
		return
	}
	e.Event.Condition = b.condition(condition, e.ID)
	e.Event.VariableName, e.Event.VariableEvents = ext(n, "variableName"), splitCommas(ext(n, "variableEvents"))
	for _, change := range e.Event.VariableEvents {
		if !slices.Contains([]string{"create", "delete", "update"}, change) {
			b.warn(n, "Variable event: "+change+" is not valid. Possible variable change events are: [create, delete, update]", e.ID)
		}
	}
	text := trim(condition.Text)
	if e.startsProcess() && b.subscribe(subscription{e.Parent, StartEvent, Conditional, text}) > 0 {
		b.fail(n.Parent, "Cannot have more than one conditional event subscription with the same condition '"+text+"'", e.ID)
	}
}

func (b *builder) catchLink(n *node, e *Element) {
	name := n.Get("name")
	e.Event.LinkName = name
	if _, taken := b.linkCatches[name]; taken {
		b.fail(n.Parent, "Multiple Intermediate Catch Events with the same link event name ('"+name+"') are not allowed.")
		return
	}
	if !n.Has("name") {
		b.giveUp("") // after the schema's error
	}
	b.linkCatches[name] = e.ID
	if !e.HasName || e.Name != name {
		b.warn(n.Parent, "Link Event named '"+orNull(n.Parent, "name")+"' contains link event definition with name '"+name+
			"' - it is recommended to use the same name for both.")
	}
}

func (b *builder) catchCancel(n *node, e *Element) {
	if e.Host.Inner().Kind != Transaction {
		b.fail(n, "boundary event with cancelEventDefinition only supported on transaction subprocesses", e.ID)
	}
	if e.Host.Kind == MultiInstanceBody {
		return
	}
	b.failTimes(b.subscribe(subscription{scope: e.Host, trigger: Cancel}), n,
		"multiple boundary events with cancelEventDefinition not supported on same transaction subprocess", e.ID)
}
