// Package bpmn reads BPMN 2.0 XML into a model of what Camunda 7 runs, and
// refuses what Camunda refuses to deploy.
//
// A model is immutable: nothing changes it once it is returned, so goroutines
// and engines may share it. Expressions and scripts stay source text.
package bpmn

// A Model is one BPMN file.
type Model struct {
	File            string // as given to Parse
	Document        Document
	TargetNamespace string     // the category of its process definitions
	Processes       []*Process // the executable ones, in document order
	NotExecutable   []Ref      // processes that deploy without yielding a definition
	Expressions     []*Expr    // every expression, by Expr.Index
	Scripts         []*Script
	Warnings        []Problem
	Diagram         Diagram
}

// Process returns the executable process with the given id, or nil.
func (m *Model) Process(id string) *Process {
	for _, p := range m.Processes {
		if p.ID == id {
			return p
		}
	}
	return nil
}

// A Document tells what kind of file a model was read from, which need not be BPMN.
type Document struct {
	Namespace, Tag string // of the root element
	Line           int
	Platform       string // as the Modeler notes it: "Camunda Platform" is 7, "Camunda Cloud" is 8
	UsesZeebe      bool   // it holds extension elements of Camunda 8
}

// A Ref locates an XML element.
type Ref struct {
	ID   string
	Line int
}

// A Process is an executable process. Its Root is the outermost scope, which
// holds its children, listeners, properties and documentation.
type Process struct {
	ID    string // the definition's key
	Name  string
	Line  int
	Model *Model
	Root  *Element

	Elements []*Element // Root and all below it, by Element.Index
	Flows    []*Flow    // by Flow.Index

	VersionTag          string
	HasVersionTag       bool // even an empty one
	HistoryTimeToLive   *int // days
	StartableInTasklist bool
	TaskPriority        *Expr // like every priority, an expression or an integer's text
	JobPriority         *Expr

	elements map[string]*Element
	flows    map[string]*Flow
}

// Element returns the element with the given id at any depth, or nil. For a
// multi-instance activity that is the inner activity; see [Element.Outer].
func (p *Process) Element(id string) *Element { return p.elements[id] }

// Flow returns the sequence flow with the given id at any depth, or nil.
func (p *Process) Flow(id string) *Flow { return p.flows[id] }

// A Flow is a sequence flow. One that ends at a link throw event leads, as in
// Camunda, straight to the matching catch event. One that leaves an event-based
// gateway is never taken, and has neither condition nor listeners.
type Flow struct {
	ID, Name       string
	Line, Index    int
	Source, Target *Element
	Condition      *Condition
	Listeners      []*Listener // all fire on "take"
}

// An Expr is the source of an expression. It may be plain text.
type Expr struct {
	Text  string
	Line  int
	Index int // in Model.Expressions, so that a user can keep compiled forms in a slice
}

// A Script is inline source or the name of a resource that holds it.
type Script struct {
	Language string // as written; "juel" when a script task names none
	Source   string
	Resource string // wins over Source
	Dynamic  *Expr  // set when an expression gives the resource's name, or else the source
	Line     int
}

// A Condition is an expression or a script: exactly one is set.
type Condition struct {
	Expr   *Expr
	Script *Script
}
