// Package schema checks a document against the XML schema of BPMN 2.0, and
// words what it finds as the validator inside Camunda does.
package schema

// The namespaces that the schema speaks of.
const (
	Model = "http://www.omg.org/spec/BPMN/20100524/MODEL"
	XSI   = "http://www.w3.org/2001/XMLSchema-instance"

	bpmnDI = "http://www.omg.org/spec/BPMN/20100524/DI"
	dc     = "http://www.omg.org/spec/DD/20100524/DC"
	di     = "http://www.omg.org/spec/DD/20100524/DI"
)
