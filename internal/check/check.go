package check

import (
	"cmp"
	"runtime"
	"slices"
	"sync"

	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/bpmnfile"
	"github.com/taskrig/taskrig/internal/juel"
	"github.com/taskrig/taskrig/retrycycle"
)

// Options describe the worker and the engine that the models are meant for.
type Options struct {
	RetryProperty string           // RETRY_CONFIG if empty
	DefaultCycle  retrycycle.Cycle // for tasks without that property
	// EngineTimeToLive says that the engine has a default historyTimeToLive, so models need none.
	EngineTimeToLive bool
	// Progress, if set, is called after each file is read, one call at a time.
	Progress func(done, total int)
}

// Files checks models together, so that they may call one another.
func Files(files []bpmnfile.File, options Options) *Report {
	options.RetryProperty = cmp.Or(options.RetryProperty, "RETRY_CONFIG")
	checkers := readAll(files, &options)
	var models []*bpmn.Model
	for _, c := range checkers {
		if c.model != nil {
			models = append(models, c.model)
		}
	}
	calls := newCallGraph(models)
	var tasks []retrying
	for _, c := range checkers {
		c.calls = calls
		c.checkDefinitions()
		for _, p := range c.processes() {
			tasks = append(tasks, c.checkProcess(p)...)
		}
	}
	slowest := slowestTasks(tasks, calls)
	report := &Report{Files: []File{}}
	for _, c := range checkers {
		c.checkDeadlines(slowest)
		slices.SortStableFunc(c.Findings, func(a, b Finding) int { return a.Line - b.Line })
		report.add(c.File)
	}
	return report
}

func readAll(files []bpmnfile.File, options *Options) []*checker {
	checkers := make([]*checker, len(files))
	var (
		readers  sync.WaitGroup
		progress sync.Mutex
		done     int
	)
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	for i, file := range files {
		slots <- struct{}{}
		readers.Go(func() {
			defer func() { <-slots }()
			checkers[i] = read(file, options)
			if options.Progress != nil {
				progress.Lock()
				defer progress.Unlock()
				done++
				options.Progress(done, len(files))
			}
		})
	}
	readers.Wait()
	return checkers
}

// A checker gathers the result for one file.
type checker struct {
	File
	*Options
	model *bpmn.Model // nil if the file could not be read
	exprs expressions
	calls *callGraph
}

// A rule is a kind of finding.
type rule struct {
	name     string
	severity Severity
}

func (c *checker) report(r rule, element string, line int, message, remedy string) {
	c.Findings = append(c.Findings, Finding{c.Path, line, element, r.severity, r.name, message, remedy})
}

func (c *checker) processes() []*bpmn.Process {
	if c.model == nil {
		return nil
	}
	return c.model.Processes
}

// checkProcess returns the external tasks that it has checked.
func (c *checker) checkProcess(p *bpmn.Process) (tasks []retrying) {
	variables := surveyVariables(p, c.exprs)
	mappings := mappingChecker{checker: c, variables: variables, reported: map[*bpmn.Parameter]bool{}}
	for _, e := range p.Elements {
		c.checkTimer(e)
		c.checkJobCycle(e)
		if e.External() == nil {
			c.checkStrayProperty(e)
			continue
		}
		task := c.describe(e)
		c.Tasks = append(c.Tasks, task)
		c.checkTopic(e)
		c.checkJobRetryCycle(e, task.Retries)
		tasks = append(tasks, retrying{e, task.Retries})
		c.checkConditionalBoundaries(e)
		c.checkThrows(e, task.Catches)
		mappings.check(e)
	}
	for _, stub := range stubsOf(p, variables, c.calls) {
		c.reportStub(stub)
	}
	return tasks
}

func (c *checker) describe(e *bpmn.Element) Task {
	task := Task{
		Process: e.Process.ID, Element: e.ID, Name: e.Name, Line: e.Line, Topic: e.External().Topic.Text,
		Retries: c.retries(e), Catches: c.calls.catches(e), Throws: []Throw{},
	}
	for _, definition := range e.External().Errors {
		task.Throws = append(task.Throws, Throw{definition.Code, definition.Expression.Text})
	}
	return task
}

// expressions holds the names in a model's expressions, by their index.
type expressions []juel.Names

func (x *expressions) compile(e *bpmn.Expr) error {
	var names juel.Names
	compiled, err := juel.Compile(e.Text)
	if err == nil {
		names = compiled.Names()
	}
	*x = append(*x, names)
	return err
}

// of returns the names in e, which may be nil.
func (x expressions) of(e *bpmn.Expr) juel.Names {
	if e == nil {
		return juel.Names{}
	}
	return x[e.Index]
}
