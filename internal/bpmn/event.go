package bpmn

// A Trigger is what an event catches or throws.
type Trigger uint8

const (
	None Trigger = iota
	Message
	Signal
	Timer
	Error
	Escalation
	Conditional
	Link
	Terminate
	Compensation
	Cancel
)

var triggerNames = [...]string{
	"none", "message", "signal", "timer", "error", "escalation", "conditional", "link", "terminate", "compensation", "cancel",
}

func (t Trigger) String() string { return triggerNames[t] }

// An Event is an event's definition. Only the fields of its Trigger are set.
type Event struct {
	Trigger      Trigger
	Interrupting bool   // boundary events, and start events of event subprocesses
	Initiator    string // camunda:initiator of a process's start event

	Name *Expr // of the message or signal; nil if a thrown message has none

	Async   bool      // a signal that is thrown asynchronously
	Payload []Mapping // the camunda:in of a thrown signal
	// BusinessKey is the camunda:in businessKey of a thrown signal.
	BusinessKey *Expr

	Timer *TimerDefinition

	Code            string // of the error or escalation; "" catches all
	ErrorMessage    *Expr  // camunda:errorMessage of a thrown error
	CodeVariable    string
	MessageVariable string

	Condition      *Condition
	VariableName   string
	VariableEvents []string // "create", "update", "delete"; empty means all

	LinkName string

	Compensates *Element // the activityRef of a compensation throw; nil means the whole scope

	emptyCode bool // errorCode="" matches no error, unlike a missing errorCode
}

// A TimerKind tells how a timer's text is read.
type TimerKind uint8

const (
	TimeDate TimerKind = iota
	TimeDuration
	TimeCycle
)

// A TimerDefinition says when a timer fires.
type TimerDefinition struct {
	Kind TimerKind
	Expr *Expr
}
