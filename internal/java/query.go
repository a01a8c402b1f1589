package java

import (
	"errors"

	"github.com/taskrig/taskrig/internal/jsonpath"
	"github.com/taskrig/taskrig/internal/value"
)

const pathException = "org.camunda.spin.json.SpinJsonPathException"

// query is what a node's jsonPath method returns.
type query struct {
	node value.Value
	path jsonpath.Path
}

func (*query) Class() string { return "org.camunda.spin.impl.json.jackson.query.JacksonJsonPathQuery" }

func newQuery(c call) (value.Value, error) {
	path, err := jsonpath.Compile(c.text(0))
	if errors.Is(err, jsonpath.ErrMalformed) {
		return throw(pathException, spinCode+"1014 Unable to compile '%s'!", c.text(0))
	}
	return value.OfHost(&query{c.this, path}), err
}

func queryMethods() methods {
	onResult := func(b body) body {
		return func(c call) (value.Value, error) {
			q, _ := c.this.Host().(*query)
			result, err := q.path.Read(q.node.Content())
			switch {
			case errors.Is(err, jsonpath.ErrNotFound):
				return throw(pathException, spinCode+"1013 Unable to evaluate JsonPath expression on element '%s'", value.NodeClass)
			case err != nil:
				return throw(pathException, spinCode+"1017 Invalid json path to 'org.camunda.spin.json.SpinJsonNode'")
			case c.Mutable: // Spin queries a copy of the document
				result = result.Clone()
			}
			c.this = result.AsNode()
			return b(c)
		}
	}
	return methods{
		"element()":     onResult(func(c call) (value.Value, error) { return c.this, nil }),
		"elementList()": onResult(elements),
		"stringValue()": onResult(unwrap("STRING", "String")),
		"numberValue()": onResult(unwrap("NUMBER", "Number")),
		"boolValue()":   onResult(unwrap("BOOLEAN", "Boolean")),
	}
}
