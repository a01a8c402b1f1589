// Package schema checks a document against the XML schema of BPMN 2.0, and
// words what it finds as the validator inside Camunda does.
package schema

// The namespaces of BPMN's own elements, and of xsi:type.
const (
	Model = "http://www.omg.org/spec/BPMN/20100524/MODEL"
	XSI   = "http://www.w3.org/2001/XMLSchema-instance"
)
