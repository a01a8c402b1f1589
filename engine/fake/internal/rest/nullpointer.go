package rest

import "fmt"

// Camunda does not check for a missing body or a null in a list. The texts are the JVM's.

const dtoPackage = "org.camunda.bpm.engine.rest.dto."

var errNullVariable = nullPointer(dtoPackage+
	"VariableValueDto.toTypedValue(org.camunda.bpm.engine.ProcessEngine, com.fasterxml.jackson.databind.ObjectMapper)",
	`the return value of "java.util.Map$Entry.getValue()"`)

func nullPointer(method, receiver string) error {
	return thrown(serverError, "NullPointerException", `Cannot invoke "%s" because %s is null`, method, receiver)
}

func nullBody(r *route) error {
	return thrown(serverError, "NullPointerException", "taskrig: %s %s needs a JSON body", r.method, r.pattern)
}

func nullGetter(unboxing, getter string) error {
	return nullPointer(unboxing, fmt.Sprintf(`the return value of "%s%s"`, dtoPackage, getter))
}
