package core

import "github.com/taskrig/taskrig/internal/bpmn"

// An Execution is a node in the tree of a process instance: a token, a scope
// that holds variables and listens for events, or both at once.
//
// A scope with one token carries that token itself. With several, each token is
// a concurrent child. A token that enters a scope activity gets a child for it.
type Execution struct {
	record
	Instance *Instance

	parent, firstChild, lastChild, previous, next *Execution

	scope *Activity // the activity or process whose scope this is
	at    *Activity // nil while its children carry the token
	// run is the activity instance of at, and nil between two activities. While a
	// composite activity runs, the parent of its scope execution holds its instance.
	// That is Camunda's bookkeeping, and its history depends on it.
	run *ActivityInstance

	variables     variableSet
	subscriptions list[*Subscription]
	jobs          list[*Job]
	incidents     list[*Incident]
	externalTask  *ExternalTask
	userTask      *UserTask
	called        *Instance

	passing
	tokens     int32 // children that are not remnants
	isScope    bool
	concurrent bool
	active     bool
	remnant    bool // a completed scope, kept so that it can be compensated
}

// passing is the part of an execution that is forgotten when a command ends.
type passing struct {
	flow       *bpmn.Flow // that it is taking
	replacedBy *Execution // that took over its token when the tree grew or shrank
	phase      phase

	ended             bool
	cancelRoot        bool
	skipAsync         bool
	skipListeners     bool
	skipMappings      bool
	endListenerFailed bool
	keepAlive         bool // a root does not end the process when its last token ends
}

// A phase tells how far an execution is in its activity.
type phase uint8

const (
	running phase = iota
	starting
	leaving
	completingScope
	canceled
)

func (x *Execution) engine() *Engine { return x.Instance.engine }

func (x *Execution) edit() *Execution {
	if !x.dirty {
		x.engine().executions.save(x)
	}
	return x
}

// Activity returns where the execution's token is, or nil.
func (x *Execution) Activity() *Activity { return x.at }

// Active reports whether the execution carries a token that is not waiting for others.
func (x *Execution) Active() bool { return x.active }

// Ended reports whether the execution has been removed.
func (x *Execution) Ended() bool { return x.gone }

func (x *Execution) String() string {
	if x.parent == nil {
		return "ProcessInstance[" + x.ID.String() + "]"
	}
	name := "Execution[" + x.ID.String() + "]"
	if x.isScope {
		name = "Scope" + name
	}
	if x.concurrent {
		name = "Concurrent" + name
	}
	return name
}

// newChild adds an active scope execution at the same place in the process as x.
func (x *Execution) newChild() *Execution {
	e := x.engine()
	child := e.executions.create(e.nextID())
	child.Instance, child.at, child.run = x.Instance, x.at, x.run
	child.isScope, child.active = true, true
	child.skipListeners, child.skipMappings = x.skipListeners, x.skipMappings
	x.adopt(child)
	return child
}

// adopt makes child the last child of x.
func (x *Execution) adopt(child *Execution) {
	if child.parent != nil {
		child.unlink()
	}
	child.edit().parent, child.previous = x, x.lastChild
	if x.edit().lastChild == nil {
		x.firstChild = child
	} else {
		x.lastChild.edit().next = child
	}
	x.lastChild = child
	if !child.remnant {
		x.tokens++
	}
}

// unlink takes x from its parent's children. It still knows its parent afterwards.
func (x *Execution) unlink() {
	parent := x.parent.edit()
	if x.previous == nil {
		parent.firstChild = x.next
	} else {
		x.previous.edit().next = x.next
	}
	if x.next == nil {
		parent.lastChild = x.previous
	} else {
		x.next.edit().previous = x.previous
	}
	x.edit().previous, x.next = nil, nil
	if !x.remnant {
		parent.tokens--
	}
}

func (x *Execution) setRemnant(remnant bool) {
	if x.remnant == remnant {
		return
	}
	x.edit().remnant = remnant
	if remnant {
		x.parent.edit().tokens--
	} else {
		x.parent.edit().tokens++
	}
}

// children returns a copy of the children that are remnants, or of those that are not.
func (x *Execution) children(remnants bool) []*Execution {
	var children []*Execution
	for child := x.firstChild; child != nil; child = child.next {
		if child.remnant == remnants {
			children = append(children, child)
		}
	}
	return children
}

// firstToken returns the first child that is not a remnant.
func (x *Execution) firstToken() *Execution {
	child := x.firstChild
	for child.remnant {
		child = child.next
	}
	return child
}

// subtree yields x and all below it, parents first.
func (x *Execution) subtree(yield func(*Execution) bool) {
	for node := x; yield(node); {
		if node.firstChild != nil {
			node = node.firstChild
			continue
		}
		for node != x && node.next == nil {
			node = node.parent
		}
		if node == x {
			return
		}
		node = node.next
	}
}

// nearestScope returns x if it is a scope, and else its parent.
func (x *Execution) nearestScope() *Execution {
	if x.isScope {
		return x
	}
	return x.parent
}

// executionOf returns the execution, x or above it, of a scope. A compensation handler
// can run inside a scope that has none; the next one outwards then stands in.
func (x *Execution) executionOf(scope *Activity) *Execution {
	for ; scope != nil; scope = scope.parent {
		for holder := x; holder != nil; holder = holder.parent {
			if holder.scope == scope {
				return holder
			}
		}
	}
	return nil
}

// outerRun returns the activity instance that the parent of x holds.
func (x *Execution) outerRun() *ActivityInstance {
	if x.parent == nil {
		return wholeProcess
	}
	return x.parent.run
}

// stepOut makes x report under the activity instance around its own.
func (x *Execution) stepOut() {
	x.edit().run = x.outerRun()
	x.phase, x.endListenerFailed = running, false
}

// successor returns the execution that carries the token which x had.
func (x *Execution) successor() *Execution {
	if x.replacedBy != nil {
		return x.replacedBy
	}
	return x
}

// move begins a move of the token of x, and returns the execution that makes it, ready for changes.
func (x *Execution) move() *Execution {
	x = x.successor().edit()
	x.engine().focus = x.at
	return x
}

func (x *Execution) requireActive() {
	if x.Instance.Suspended {
		fail(suspendedError("Execution", x.ID))
	}
}
