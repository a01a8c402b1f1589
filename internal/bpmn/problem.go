package bpmn

// A Problem is one thing that Camunda objects to in a model.
type Problem struct {
	Message      string // Camunda's text
	Line, Column int    // of the end of the element's start tag, as Camunda reports them
	Element      string // Camunda's mainElementId; may be empty
	ElementIDs   []string
}

// A RefusalKind tells how Camunda answers a deployment that it refuses.
type RefusalKind uint8

const (
	// Invalid is 400 ParseException (ENGINE-09005), with details.
	Invalid RefusalKind = iota
	// Malformed is 500 ProcessEngineException (ENGINE-09003): not XML, or past a limit.
	Malformed
	// Aborted is 500 ProcessEngineException (ENGINE-01009), as for an expression's syntax.
	Aborted
)

// A Refusal is the error for a model that Camunda would not deploy.
type Refusal struct {
	File     string
	Kind     RefusalKind
	Message  string // the message of Camunda's answer
	Errors   []Problem
	Warnings []Problem
}

// Error lists the errors, each with file, line and element.
func (r *Refusal) Error() string { return r.Message }
