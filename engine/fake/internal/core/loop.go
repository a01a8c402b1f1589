package core

import "github.com/taskrig/taskrig/internal/value"

// The variables that a multi-instance activity keeps its count in. Processes can read and change them.
const (
	totalInstances     = "nrOfInstances"
	activeInstances    = "nrOfActiveInstances"
	completedInstances = "nrOfCompletedInstances"
	loopCounter        = "loopCounter"
)

// A loop is the behaviour of a multi-instance body.
type loop interface {
	composite
	// openWithOne prepares the body for a process that starts inside it, and returns the token of its one instance.
	openWithOne(body *Execution) *Execution
	// dropInstance takes note that the activity of a token was cancelled.
	dropInstance(token *Execution)
}

// multiInstance is what the two kinds of loop have in common.
type multiInstance struct{}

func (multiInstance) depart(body *Execution) { subProcess{}.depart(body) }

// countInstances returns how many instances the multi-instance body at x has.
func (x *Execution) countInstances() int {
	spec, s := x.at.Model.Loop, x.here()
	var n int
	if spec.Cardinality == nil {
		n = x.collectionSize()
	} else {
		switch cardinality := must(s.eval(spec.Cardinality)); {
		case !cardinality.IsNull() && cardinality.IsNumber():
			n = int(int32(cardinality.Int()))
		case !cardinality.IsNull() && cardinality.Kind() == value.String:
			n = parseInt(cardinality.Text())
		default:
			fail(engineError("ENGINE-02027 Could not resolve expression of type 'loopCardinality'. "+
				"Expression '%s' needs to be a number or number String.", spec.Cardinality.Text))
		}
	}
	if n < 0 {
		fail(engineError("ENGINE-02023 Invalid number of 'instances': must be positive integer value or zero, but was '%d'.", n))
	}
	if n > MaxInstances {
		fail(unsupported("%s would have %d instances; the limit is %d", x.at, n, MaxInstances))
	}
	return n
}

// collection returns the Java object that the body at x names as its collection.
func (x *Execution) collection() value.Value {
	spec, s := x.at.Model.Loop, x.here()
	if spec.Collection != nil {
		return must(s.eval(spec.Collection))
	}
	return x.lookUp(spec.CollectionVariable, false).object()
}

func (x *Execution) collectionSize() int {
	items, ok := x.collection().Items()
	switch spec := x.at.Model.Loop; {
	case ok:
	case spec.Collection != nil:
		fail(engineError("ENGINE-02024 Expression '%s' didn't resolve to type 'Collection'.", spec.Collection.Text))
	default:
		fail(engineError("ENGINE-02025 Variable '%s' is not of the expected type 'Collection'.", spec.CollectionVariable))
	}
	return len(items)
}

// elements returns the collection of the body at x as it is now, or Null if its instances get no element.
func (x *Execution) elements() value.Value {
	if x.at.Model.Loop.ElementVariable == "" {
		return value.Value{}
	}
	return x.collection()
}

// runInstance starts the instance of a body with the given index, on the token x.
func (x *Execution) runInstance(body *Activity, index int, elements value.Value) {
	x.setCount(loopCounter, index)
	if name := body.Model.Loop.ElementVariable; !elements.IsNull() {
		items, ok := elements.Items()
		if !ok {
			fail(castError(elements, "java.util.Collection"))
		}
		if index < 0 || index >= len(items) {
			fail(&Error{Type: NoSuchElement})
		}
		check(x.setLocal(name, storable(name, items[index])))
	}
	x.start(body.process.activity(body.Model.Inner()))
}

// loopIsDone evaluates the completion condition of a body in x.
func (x *Execution) loopIsDone(body *Activity) bool {
	condition := body.Model.Loop.CompletionCondition
	if condition == nil {
		return false
	}
	s := x.site(body.origin())
	done := must(s.eval(condition))
	if done.IsNull() || done.Kind() != value.Boolean {
		fail(engineError("ENGINE-02028 Could not resolve expression of type 'completionCondition'. "+
			"Expression '%s' needs to evaluate to a boolean value.", condition.Text))
	}
	return done.Bool()
}

func (x *Execution) count(name string) int {
	n, ok := x.LocalVariable(name)
	if !ok {
		fail(exception(NullValue, "The variable \"%s\" could not be found in execution with id %s: value is null", name, x.ID))
	}
	if n.Kind() != value.Integer {
		fail(notAnInteger(n))
	}
	return int(n.Int())
}

func (x *Execution) setCount(name string, n int) { check(x.setLocal(name, value.OfInteger(int32(n)))) }

func (x *Execution) addToCount(name string, n int) { x.setCount(name, x.count(name)+n) }
