// Package check reads models without running them, and tells what becomes of
// each external task that fails and what is wrong around it.
package check

// A Report is the result for a set of models.
type Report struct {
	Files    []File `json:"files"`
	Errors   int    `json:"errors"`
	Warnings int    `json:"warnings"`
	Notes    int    `json:"notes"`
}

// A File is the result for one model.
type File struct {
	Path     string    `json:"path"`
	Tasks    []Task    `json:"tasks"`
	Findings []Finding `json:"findings"` // in the order of their lines
}

// A Task is an external task.
type Task struct {
	Process string  `json:"process"`
	Element string  `json:"element"`
	Name    string  `json:"name"`
	Line    int     `json:"line"`
	Topic   string  `json:"topic"`
	Retries Retries `json:"retries"`
	Catches []Catch `json:"catches"` // in the order in which they are tried
	Throws  []Throw `json:"throws"`
}

// Retries is what follows when a task keeps failing.
type Retries struct {
	Cycle string `json:"cycle"`
	// Source is the name of the property that gave the cycle, or "default".
	Source   string `json:"source"`
	Count    int    `json:"count"`
	Schedule string `json:"schedule"` // in words
	// IncidentAfter is the sum of the waits, in words and in seconds.
	IncidentAfter        string  `json:"incidentAfter"`
	IncidentAfterSeconds float64 `json:"incidentAfterSeconds"`
}

// A Catch is an event that catches a task's BPMN errors.
type Catch struct {
	Code    string `json:"code"` // empty for every code
	Element string `json:"element"`
	Process string `json:"process"` // the task's, or one that calls it
}

// A Throw is a camunda:errorEventDefinition: the engine throws Code when Condition holds.
type Throw struct {
	Code      string `json:"code"`
	Condition string `json:"condition"`
}

// A Severity tells how much a finding matters.
type Severity string

const (
	Error   Severity = "error"   // the model does not deploy, or cannot run as written
	Warning Severity = "warning" // it runs, but probably not as its author meant
	Note    Severity = "note"    // nothing is wrong, but a test must allow for it
)

// A Finding is one thing to mend or to know.
type Finding struct {
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Element  string   `json:"element"`
	Severity Severity `json:"severity"`
	Rule     string   `json:"rule"`
	Message  string   `json:"message"`
	Remedy   string   `json:"remedy"`
}

func (r *Report) add(f File) {
	r.Files = append(r.Files, f)
	for _, finding := range f.Findings {
		switch finding.Severity {
		case Error:
			r.Errors++
		case Warning:
			r.Warnings++
		case Note:
			r.Notes++
		}
	}
}
