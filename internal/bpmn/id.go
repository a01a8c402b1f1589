package bpmn

import "regexp"

var generatedID = regexp.MustCompile(`^[A-Za-z]+_(\d[0-9a-z]{6}|\d+)$|[0-9a-fA-F]{8}-[0-9a-fA-F]{4}-`)

// IsGeneratedID reports whether a modeler made the id up, as in Activity_0x1y2z3, Task_1 or sid-…
func IsGeneratedID(id string) bool { return generatedID.MatchString(id) }
