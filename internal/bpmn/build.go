package bpmn

import (
	"slices"
	"strconv"
	"strings"

	"github.com/taskrig/taskrig/internal/bpmn/schema"
	"github.com/taskrig/taskrig/internal/bpmn/xmltree"
	"github.com/taskrig/taskrig/internal/javahash"
)

// A builder makes a Model of an XML tree. It visits the parts of a file in
// Camunda's order, since that order shows in a refusal, and survives any input.
type builder struct {
	verdict
	options Options
	root    *node
	model   *Model

	nodes       map[string]*node // by id
	seen        map[*node]bool   // by a shape or edge
	messages    map[string]*Expr // names by id; nil for a message without one
	signals     map[string]*Expr
	errorDefs   map[string]errorDef
	escalations map[string]string // codes by id
	linkThrows  map[string]string // link names by event id
	linkCatches map[string]string // event ids by link name

	processes       map[string]*Process
	process         *Process // the one being built
	namelessJob     *node
	escalationCodes map[subscription][]string // of the events that wait in one scope
	subscriptions   map[subscription]int
	compensations   map[*Element][]*compensationRef // by scope
	awaited         map[scopedID]*compensationRef   // those whose activity is not built yet
}

// errorDef is a bpmn:error.
type errorDef struct {
	code    string
	hasCode bool
	message *Expr
}

func newBuilder(file string, root *node, options Options) *builder {
	return &builder{
		options: options, root: root, model: &Model{File: file},
		nodes: map[string]*node{}, seen: map[*node]bool{}, processes: map[string]*Process{},
		messages: map[string]*Expr{}, signals: map[string]*Expr{},
		errorDefs: map[string]errorDef{}, escalations: map[string]string{},
		linkThrows: map[string]string{}, linkCatches: map[string]string{},
		subscriptions: map[subscription]int{}, escalationCodes: map[subscription][]string{},
		compensations: map[*Element][]*compensationRef{}, awaited: map[scopedID]*compensationRef{},
	}
}

func (b *builder) definitions() {
	b.checkSchema()
	platform, _ := b.root.Lookup("http://camunda.org/schema/modeler/1.0", "executionPlatform")
	b.model.Document = Document{Namespace: b.root.Space, Tag: b.root.Local, Line: b.root.Line, Platform: platform}
	b.index(b.root)
	b.model.TargetNamespace = b.root.Get("targetNamespace")
	b.imports()
	b.namedEvents()
	b.codedEvents()
	for _, n := range b.root.Named("process") {
		if strings.EqualFold(n.Get("isExecutable"), "true") {
			b.addProcess(n)
		} else {
			b.model.NotExecutable = append(b.model.NotExecutable, Ref{n.Get("id"), n.Line})
		}
	}
	b.child(b.root, "collaboration")
	for _, p := range b.model.Processes {
		if p.ID == "" && len(b.errors) == 0 {
			b.abortExplained(&node{Line: p.Line}, nullIn("String.equals(Object)", "impl.persistence.entity.ProcessDefinitionEntity.getKey()"),
				"A process must have an id")
		}
	}
	b.diagrams()
	b.model.Warnings = b.warnings
}

func (b *builder) checkSchema() {
	violation := func(n *node, at xmltree.Position, message string) {
		b.errors = appendProblem(b.errors, Problem{Message: message, Line: at.Line, Column: at.Column, At: Ref{nearestID(n), n.Line}})
	}
	for _, use := range javahash.MapOrder(schema.Validate(b.root, violation), func(use schema.Reference) string { return use.ID }) {
		violation(use.Node, b.root.Closed, "cvc-id.1: There is no ID/IDREF binding for IDREF '"+use.ID+"'.")
	}
}

func (b *builder) index(n *node) {
	if id, ok := n.Lookup("", "id"); ok && b.nodes[id] == nil {
		b.nodes[id] = n
	}
	if n.Space == "http://camunda.org/schema/zeebe/1.0" {
		b.model.Document.UsesZeebe = true
	}
	for _, child := range n.Children {
		b.index(child)
	}
}

func (b *builder) imports() {
	for _, n := range b.root.Named("import") {
		kind := n.Get("importType")
		if kind == "http://schemas.xmlsoap.org/wsdl/" {
			b.fail(n, "Could not find importer for type "+kind)
		}
		b.fail(n, "Could not import item of type "+kind)
	}
}

// namedEvents reads the file's messages and signals.
func (b *builder) namedEvents() {
	for _, n := range b.root.Named("message") {
		b.messages[n.Get("id")] = b.attrExpr(n, "name")
	}
	signalNames := map[string]bool{}
	for _, n := range b.root.Named("signal") {
		name, named := n.Lookup("", "name")
		if named && signalNames[name] {
			b.fail(n, "duplicate signal name '"+name+"'.")
		}
		switch {
		case !n.Has("id"):
			b.fail(n, "signal must have an id")
		case !named:
			b.fail(n, "signal with id '"+n.Get("id")+"' has no name")
		default:
			signalNames[name] = true
			b.signals[n.Get("id")] = b.expr(n, name)
		}
	}
}

// codedEvents reads the file's errors and escalations.
func (b *builder) codedEvents() {
	for _, n := range b.root.Named("error") {
		if !n.Has("id") {
			b.fail(n, "'id' is mandatory on error definition")
		}
		b.errorDefs[n.Get("id")] = errorDef{n.Get("errorCode"), n.Has("errorCode"), b.extExpr(n, "errorMessage")}
	}
	for _, n := range b.root.Named("escalation") {
		if !n.Has("id") {
			b.fail(n, "escalation must have an id")
		}
		b.escalations[n.Get("id")] = n.Get("escalationCode")
	}
}

func (b *builder) addProcess(n *node) {
	p := &Process{
		ID: n.Get("id"), Name: n.Get("name"), Line: n.Line, Model: b.model,
		elements: map[string]*Element{}, flows: map[string]*Flow{},
	}
	b.process, b.model.Processes = p, append(b.model.Processes, p)
	b.processes[p.ID] = p
	p.Root = b.newElement(n, ProcessRoot, nil)
	p.Root.IsScope = true
	p.JobPriority, p.TaskPriority = b.priority(n, "jobPriority"), b.priority(n, "taskPriority")
	p.VersionTag, p.HasVersionTag = lookupExt(n, "versionTag")
	p.HistoryTimeToLive = b.timeToLive(n)
	startable, set := lookupExt(n, "isStartableInTasklist")
	p.StartableInTasklist = !set || strings.EqualFold(startable, "true")

	b.scope(n, p.Root)
	b.checkStarters(n)
	b.checkFlows(p.Root)
	p.number(p.Root)
}

const noTimeToLive = `ENGINE-12018 History Time To Live (TTL) cannot be null. TTL is necessary for the History Cleanup to work. The following options are possible:
* Set historyTimeToLive in the model
* Set a default historyTimeToLive as a global process engine configuration
* (Not recommended) Deactivate the enforceTTL config to disable this check`

func (b *builder) timeToLive(n *node) *int {
	text := ext(n, "historyTimeToLive")
	if len(text) > 2 && strings.Trim(text[1:len(text)-1], "0123456789") == "" && text[0] == 'P' && text[len(text)-1] == 'D' {
		text = text[1 : len(text)-1]
	}
	var message string
	switch days, err := strconv.ParseInt(text, 10, 32); {
	case text == "":
		message = noTimeToLive
	case err != nil:
		message = `Cannot parse historyTimeToLive: For input string: "` + text + `"`
	case days < 0:
		message = "Cannot parse historyTimeToLive: negative value is not allowed"
	default:
		return new(int(days))
	}
	b.fail(n, message+": "+message) // Camunda appends the cause, which says the same
	return nil
}

// number puts e and all below it in document order, and gives out their indexes.
func (p *Process) number(e *Element) {
	inDocumentOrder := func(a, b *Element) int { return a.offset - b.offset }
	if e.Kind != MultiInstanceBody {
		slices.SortStableFunc(e.Children, inDocumentOrder)
	}
	slices.SortStableFunc(e.Catchers, inDocumentOrder)
	e.Index, p.Elements = len(p.Elements), append(p.Elements, e)
	for _, child := range e.Children {
		p.number(child)
	}
}
