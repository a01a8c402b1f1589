// Package report shows what a suite's scenarios did: one self-contained HTML
// page with each model's coverage, the sweeps' matrices, and every scenario's
// path and timeline.
//
// The page is a fixed viewer followed by records, one JSON object to a line.
// Each scenario appends its record as it ends, so the page needs no hook at the
// end of a suite, survives a crash, and can be shared by several processes.
package report

import "time"

// Scenario is one finished scenario, or one case of a sweep.
type Scenario struct {
	Name     string `json:"name"`
	Location string `json:"location,omitempty"` // file:line of the spec
	Failed   bool   `json:"failed,omitempty"`
	Failure  string `json:"failure,omitempty"` // why it failed, when that is known
	Case     *Case  `json:"case,omitempty"`    // nil outside a sweep

	Models    []Source   `json:"-"` // the deployed files
	Instances []Instance `json:"-"` // called instances too
	Timeline  []Event    `json:"timeline,omitempty"`
}

// Source is a model file as it was deployed.
type Source struct {
	Name string
	XML  []byte
}

// Case places a scenario in a sweep's matrix.
type Case struct {
	Sweep   string `json:"sweep"`             // the matrix's title
	Task    string `json:"task"`              // its row
	Fault   string `json:"fault"`             // its column
	Ending  string `json:"ending"`            // the cell, in a word or two
	Repeats int    `json:"repeats,omitempty"` // side effects that happened again
	Rerun   string `json:"rerun,omitempty"`   // the command that runs this case alone
}

// Instance is a process instance as its history shows it.
type Instance struct {
	ID          string `json:"id"`
	Process     string `json:"process"` // the definition's key
	File        int    `json:"-"`       // which of the scenario's Models holds that version of it, or -1
	BusinessKey string `json:"businessKey,omitempty"`
	State       string `json:"state"` // as history spells it: ACTIVE, COMPLETED, ...

	// Path holds its historic activity instances in the order of their
	// occurrence. The flows taken are inferred from it.
	Path      []Visit           `json:"-"`
	Incidents []OpenIncident    `json:"incidents,omitempty"` // the first of each element
	Variables map[string]string `json:"variables,omitempty"` // as text
}

// OpenIncident is an incident that waits for an operator.
type OpenIncident struct {
	Element string `json:"element"`
	Message string `json:"message,omitempty"` // a caller's incident has none
}

// Visit is one historic activity instance.
type Visit struct {
	Element  string // the activity id, with any "#multiInstanceBody"
	Ended    bool
	Canceled bool
}

// Event is one line of a timeline.
type Event struct {
	At       time.Duration `json:"at"` // since the scenario began
	Kind     Kind          `json:"kind,omitempty"`
	Instance string        `json:"instance,omitempty"` // an [Instance.ID]
	Element  string        `json:"element,omitempty"`
	Code     string        `json:"code,omitempty"` // of a [BPMNError]
	Text     string        `json:"text"`
}

// Kind tells the events that count towards failure-mode coverage, or are drawn
// in a colour of their own, from the rest.
type Kind string

// The kinds of [Event].
const (
	Note        Kind = ""
	Step        Kind = "step"  // something the spec did
	Fault       Kind = "fault" // an injected fault struck
	Delivered   Kind = "delivered"
	Completed   Kind = "completed"
	Retried     Kind = "retried"  // a failure with retries left
	Incident    Kind = "incident" // a failure with none left
	BPMNError   Kind = "bpmn-error"
	LockExpired Kind = "lock-expired"
)
