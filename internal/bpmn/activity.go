package bpmn

// An Implementation is what a task, a message event or a listener does.
// Exactly one field of the first group is set.
type Implementation struct {
	External           *External
	Expression         *Expr
	Script             *Script
	Class              string
	DelegateExpression *Expr
	Connector          *Connector
	Decision           *Decision
	Builtin            string // camunda:type "mail" or "shell"

	ResultVariable    string
	HasResultVariable bool // even an empty one
	Fields            []Field
	Line              int
}

// External describes an external task. Its extension properties are the element's.
type External struct {
	Topic    *Expr
	HasTopic bool // even an empty one; without, Camunda refuses the model
	Priority *Expr
	Errors   []ErrorDefinition // in document order
}

// An ErrorDefinition is a camunda:errorEventDefinition on an external task.
type ErrorDefinition struct {
	ID              string
	Code            string
	Expression      *Expr
	CodeVariable    string
	MessageVariable string
	Line            int
}

// A Field is a camunda:field injected into Java code: a fixed Text, or an Expr.
type Field struct {
	Name string
	Text string
	Expr *Expr
}

// A Connector is a camunda:connector.
type Connector struct {
	ID              string
	Inputs, Outputs []Parameter
}

// A Decision is a business rule task's reference to DMN.
type Decision struct {
	Target
	MapResult string // camunda:mapDecisionResult
}

// A Binding chooses among the versions of a definition.
type Binding uint8

const (
	Latest Binding = iota
	Deployment
	Version
	VersionTag
)

// A Target names a process, case or decision definition.
type Target struct {
	Key        *Expr
	Binding    Binding
	Version    *Expr
	VersionTag *Expr
	TenantID   *Expr // nil means the caller's tenant
}

// A Call describes a call activity.
type Call struct {
	Target
	Case        bool // the target is a CMMN case
	BusinessKey *Expr
	In, Out     []Mapping
	// VariableMapping is the Java class or delegate expression that maps variables, if any.
	VariableMapping *Implementation
}

// A Mapping is a camunda:in or camunda:out. One of All, Source and SourceExpression is set.
type Mapping struct {
	All              bool
	Source           string
	SourceExpression *Expr
	Target           string
	Local            bool
	Line             int
}

// A Listener is an execution or task listener.
type Listener struct {
	Implementation
	ID string
	// Event is "start", "end" or "take" for an execution listener, and "create",
	// "assignment", "complete", "update", "delete" or "timeout" for a task listener.
	Event string
	Timer *TimerDefinition // for "timeout"
}

// UserTaskDetails holds the attributes of a user task. Absent ones are nil.
type UserTaskDetails struct {
	Name, Description *Expr
	Assignee          *Expr
	CandidateUsers    []*Expr // each may give a comma-separated list or a collection
	CandidateGroups   []*Expr
	DueDate           *Expr
	FollowUpDate      *Expr
	Priority          *Expr
	Listeners         []*Listener
}

// A Form is the form of a user task or a start event.
type Form struct {
	Key         *Expr
	Ref         *Expr
	RefBinding  string
	RefVersion  *Expr
	BusinessKey string // the id of the field that holds it
	Fields      []FormField
}

// A FormField is a camunda:formField.
type FormField struct {
	ID          string
	Label       *Expr
	Type        string // "string", "long", "boolean", "date" or "enum"
	DatePattern string
	Default     *Expr
	Values      []Property // of an enum: id and name
	Constraints []Property // name and config
	Line        int
}
