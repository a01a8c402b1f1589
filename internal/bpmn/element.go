package bpmn

// A Kind is the kind of a flow node. Events are told apart further by their Trigger.
type Kind uint8

const (
	ProcessRoot Kind = iota
	StartEvent
	EndEvent
	CatchEvent // intermediate
	ThrowEvent // intermediate
	BoundaryEvent
	Task
	ManualTask
	UserTask
	ServiceTask
	SendTask
	ReceiveTask
	ScriptTask
	BusinessRuleTask
	CallActivity
	SubProcess
	EventSubProcess
	Transaction
	MultiInstanceBody
	ExclusiveGateway
	ParallelGateway
	InclusiveGateway
	EventBasedGateway
)

var kindNames = [...]string{
	"process", "start event", "end event", "intermediate catch event", "intermediate throw event", "boundary event",
	"task", "manual task", "user task", "service task", "send task", "receive task", "script task", "business rule task",
	"call activity", "subprocess", "event subprocess", "transaction", "multi-instance body",
	"exclusive gateway", "parallel gateway", "inclusive gateway", "event-based gateway",
}

// String returns the kind in words, such as "service task".
func (k Kind) String() string { return kindNames[k] }

func (k Kind) IsGateway() bool { return k >= ExclusiveGateway }

// An Element is a flow node or a scope, in the tree that Camunda builds.
//
// A multi-instance activity is two elements. The body, with the id
// "{id}#multiInstanceBody", has the Loop, the flows, the boundary events and
// the activity's own async flags. Its only child is the inner activity, which
// has the rest and the async flags of the loop characteristics.
type Element struct {
	ID, Name      string
	HasName       bool // even an empty one
	Documentation string
	Kind          Kind
	Type          string // Camunda's activityType, such as "boundaryTimer"
	Line, Index   int

	Process  *Process
	Parent   *Element   // the flow scope; nil for the root
	Children []*Element // in document order, boundary events included
	// IsScope reports whether Camunda gives the element an execution, and so a
	// variable scope, of its own.
	IsScope bool

	Incoming []*Flow
	Outgoing []*Flow // in the document order of the flows
	Default  *Flow
	// DefaultID is the default attribute, which may name no outgoing flow. Camunda
	// leaves it on the inner activity of a multi-instance body, where it has no effect.
	DefaultID string

	// Initial is where a process or subprocess starts. For a process it is the
	// none or timer start event, else the only start event, else nil.
	Initial *Element
	// Catchers are the events that listen while this element is active: its
	// boundary events, the start events of its event subprocesses, and the
	// events after an event-based gateway. They are in document order.
	Catchers []*Element
	// Host is the element whose Catchers hold this one.
	Host *Element

	CompensationHandler *Element // an associated activity, or a compensation event subprocess
	ForCompensation     bool

	AsyncBefore, AsyncAfter bool
	Exclusive               bool
	JobPriority             *Expr
	JobRetryCycle           *Expr     // camunda:failedJobRetryTimeCycle, where Camunda heeds it
	DeclaredRetryCycle      *Property // the same as written, heeded or not

	Inputs, Outputs []Parameter
	Listeners       []*Listener // execution listeners
	Properties      []Property  // camunda:properties

	Event          *Event          // every event, and a receive task with a message
	Implementation *Implementation // service, send, business rule and script tasks; message throw and end events
	UserTask       *UserTaskDetails
	Form           *Form // user tasks and start events
	Call           *Call
	Loop           *Loop // multi-instance bodies

	offset int // in the file, for document order
}

// Outer returns the multi-instance body around e, or else e.
func (e *Element) Outer() *Element {
	if e.Parent != nil && e.Parent.Inner() == e {
		return e.Parent
	}
	return e
}

// Inner returns the activity inside a multi-instance body, or else e.
func (e *Element) Inner() *Element {
	if e.Kind == MultiInstanceBody {
		return e.Children[0]
	}
	return e
}

// Trigger returns what the event catches or throws, and None for other elements.
func (e *Element) Trigger() Trigger {
	if e.Event == nil {
		return None
	}
	return e.Event.Trigger
}

// External returns the external task that e creates, or nil.
func (e *Element) External() *External {
	if e.Implementation == nil {
		return nil
	}
	return e.Implementation.External
}

// A Property is a camunda:property. Of two with one name, the later counts.
type Property struct {
	Name, Value string
	NoValue     bool // Camunda reports null
	Line        int
}

// A Loop holds multi-instance characteristics. Cardinality wins over a collection.
type Loop struct {
	Sequential          bool
	Cardinality         *Expr
	Collection          *Expr  // when the collection is an expression
	CollectionVariable  string // when it is a variable's name
	ElementVariable     string
	CompletionCondition *Expr
}

// A Parameter is an input or output mapping.
type Parameter struct {
	Name  string
	Value Value
	Line  int
}

// A ValueKind tells which field of a Value is set.
type ValueKind uint8

const (
	NullValue ValueKind = iota
	TextValue
	ListValue
	MapValue
	ScriptValue
)

// A Value is the right-hand side of a mapping.
type Value struct {
	Kind   ValueKind
	Text   *Expr
	List   []Value
	Map    []Entry // in document order
	Script *Script
}

// An Entry is one entry of a camunda:map.
type Entry struct {
	Key   *Expr
	Value Value
}
