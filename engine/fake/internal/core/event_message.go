package core

import (
	"fmt"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/javahash"
	"github.com/taskrig/taskrig/internal/value"
)

// A Message is a message with the criteria for its receiver.
type Message struct {
	Name, BusinessKey, InstanceID *string
	Tenant                        *string // nil for every tenant, "" for none
	Keys, LocalKeys               Vars

	Variables, LocalVariables Vars
	TriggeredScopeVariables   Vars // for the token that the message starts

	All bool // every match gets it, and none is no error
}

// A Correlation tells who got a message.
type Correlation struct {
	Execution *Execution // nil if the message started the instance
	Instance  *Instance
}

// Correlate delivers a message to the execution that waits for it, or else starts the process that begins with it.
func (e *Engine) Correlate(now Time, m Message) ([]Correlation, error) {
	var results []Correlation
	err := e.do(now, func() {
		m.validate()
		waiting, starts := e.messageReceivers(&m)
		if !m.All {
			starts = m.chooseOne(waiting, starts)
		}
		for _, x := range waiting {
			x.receiveMessage(&m)
			results = append(results, Correlation{x, x.Instance})
		}
		for _, s := range starts {
			var variables Vars
			for _, v := range slices.Concat(m.Variables, m.LocalVariables, m.TriggeredScopeVariables) {
				variables = variables.put(v.Name, v.Value)
			}
			results = append(results, Correlation{Instance: e.startBy(s, m.BusinessKey, admit(variables))})
		}
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}

func (m *Message) validate() {
	if m.InstanceID != nil && m.Tenant != nil {
		fail(exception(BadUserRequest, "ENGINE-13028 Cannot specify a tenant-id when correlate a message to a single process instance."))
	}
	if m.Name == nil && m.BusinessKey == nil && m.InstanceID == nil && len(m.Keys) == 0 {
		fail(exception(NullValue, "At least one of the following correlation criteria has to be present: "+
			"messageName, businessKey, correlationKeys, processInstanceId"))
	}
}

// chooseOne makes sure that there is just one receiver, and returns the start events that are left.
func (m *Message) chooseOne(waiting []*Execution, starts []*Subscription) []*Subscription {
	switch {
	case len(waiting) == 1:
		return nil
	case len(waiting) > 1:
		fail(exception(MismatchingMessage, "ENGINE-13031 Cannot correlate a message with name '%s' to a single execution. "+
			"%d executions match the correlation keys: %s", orNull(m.Name), len(waiting), m))
	case len(starts) > 1:
		fail(exception(MismatchingMessage, "ENGINE-13030 Cannot correlate a message with name '%s' to a single process definition. "+
			"%d process definitions match the correlations keys: %s", orNull(m.Name), len(starts), m))
	case len(starts) == 0:
		fail(exception(MismatchingMessage,
			"Cannot correlate message '%s': No process definition or execution matches the parameters", orNull(m.Name)))
	}
	return starts
}

func (e *Engine) messageReceivers(m *Message) (waiting []*Execution, starts []*Subscription) {
	for _, s := range e.messageCandidates(m) {
		switch {
		case s.Type != MessageEvent || m.Name != nil && !equal(s.Name, m.Name) || m.Tenant != nil && s.Tenant != *m.Tenant:
		case s.Execution == nil:
			if m.Name != nil {
				starts = append(starts, s)
			}
		case m.matches(s.Execution) && s.Execution.subscribedTo(MessageEvent, m.Name)[0] == s:
			waiting = append(waiting, s.Execution)
		}
	}
	return waiting, starts
}

// messageCandidates returns few subscriptions among which are all that m can be for.
func (e *Engine) messageCandidates(m *Message) []*Subscription {
	if m.Name == nil {
		return slices.Collect(e.subscriptions.all)
	}
	key := eventKey{kind: MessageEvent, name: *m.Name}
	var waiting []*Subscription
	switch {
	case m.InstanceID != nil:
		if p := e.Instance(ParseID(*m.InstanceID)); p != nil {
			waiting = p.Subscriptions()
		}
	case m.BusinessKey != nil:
		waiting = e.listeningFor(key.withBusinessKey(*m.BusinessKey))
	case len(m.Keys)+len(m.LocalKeys) > 0:
		for _, p := range e.instancesWith(slices.Concat(m.Keys, m.LocalKeys)) {
			waiting = append(waiting, p.Subscriptions()...)
		}
	default:
		return e.listeningFor(key)
	}
	return append(waiting, e.listeningFor(key.ofStartEvents())...)
}

func (m *Message) matches(x *Execution) bool {
	p := x.Instance
	if p.Suspended || m.BusinessKey != nil && !equal(p.BusinessKey, m.BusinessKey) || m.InstanceID != nil && ParseID(*m.InstanceID) != p.ID {
		return false
	}
	for _, key := range m.LocalKeys {
		if !x.holds(key) {
			return false
		}
	}
	for _, key := range m.Keys {
		if !p.holds(key) {
			return false
		}
	}
	return true
}

func (x *Execution) holds(key Var) bool {
	v, ok := x.LocalVariable(key.Name)
	return ok && (value.Equal(v, key.Value) || v.IsNull() && key.Value.IsNull())
}

// holds reports whether any scope of p has the variable.
func (p *Instance) holds(key Var) bool {
	for x := range p.Root.subtree {
		if x.holds(key) {
			return true
		}
	}
	return false
}

func equal(a, b *string) bool { return a != nil && b != nil && *a == *b }

func (x *Execution) receiveMessage(m *Message) {
	subscriptions := x.subscribedTo(MessageEvent, m.Name)
	if len(subscriptions) == 0 {
		fail(engineError("Execution with id '%s' does not have a subscription to a message event with name '%s': "+
			"eventSubscriptions is empty", x.ID, orNull(m.Name)))
	}
	if len(subscriptions) > 1 {
		fail(engineError("More than one matching message subscription found for execution %s: eventSubscriptions does not have 1 elements", x.ID))
	}
	s, local := subscriptions[0], admit(m.LocalVariables)
	if s.Activity.Model.Kind == bpmn.CatchEvent {
		local = slices.Concat(local, admit(m.TriggeredScopeVariables))
	} else {
		x.engine().payload = triggeredPayload{x.Instance, admit(m.TriggeredScopeVariables)}
	}
	s.deliver(admit(m.Variables), local)
}

// A triggeredPayload holds the variables of a message until its boundary event or event subprocess starts.
type triggeredPayload struct {
	instance  *Instance
	variables Vars
}

func (x *Execution) receivePayload() {
	e := x.engine()
	if e.payload.instance == x.Instance && x.at.Model.Trigger() == bpmn.Message && x.at.Model.Kind != bpmn.CatchEvent {
		x.setVariables(e.payload.variables, true)
		e.payload = triggeredPayload{}
	}
}

// String returns the criteria as Camunda's errors show them.
func (m *Message) String() string {
	tenant := "null"
	if m.Tenant != nil {
		tenant = nullIfEmpty(*m.Tenant)
	}
	return fmt.Sprintf("CorrelationSet [businessKey=%s, processInstanceId=%s, processDefinitionId=null, correlationKeys=%s, "+
		"localCorrelationKeys=%s, tenantId=%s, isTenantIdSet=%t, isExecutionsOnly=false]",
		orNull(m.BusinessKey), orNull(m.InstanceID), describeKeys(m.Keys), describeKeys(m.LocalKeys), tenant, m.Tenant != nil)
}

func describeKeys(keys Vars) string {
	if len(keys) == 0 {
		return "null"
	}
	var text strings.Builder
	for _, key := range javahash.MapOrder(keys, func(v Var) string { return v.Name }) {
		if key.Value.IsNull() {
			fmt.Fprintf(&text, "  %s => Untyped 'null' value\n", key.Name)
		} else {
			fmt.Fprintf(&text, "  %s => Untyped value '%s', isTransient = false\n", key.Name, key.Value)
		}
	}
	return "{\n" + text.String() + "}"
}
