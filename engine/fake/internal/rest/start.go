package rest

import (
	"github.com/taskrig/taskrig/engine/fake/internal/core"
	"github.com/taskrig/taskrig/engine/fake/internal/jackson"
)

// startInstance starts d, which is nil for an unknown id.
func startInstance(c *Call, d definition) error {
	request := core.StartRequest{
		BusinessKey: c.text("businessKey"), Variables: c.variables(c.body.Get("variables")),
		SkipCustomListeners: c.flag("skipCustomListeners"), SkipIOMappings: c.flag("skipIoMappings"),
	}
	for node := range c.body.Get("startInstructions").Items() {
		request.Instructions = append(request.Instructions, c.instruction(node))
	}
	withVariables := c.flag("withVariablesInReturn")
	if orEmpty(c.text("caseInstanceId")) != "" {
		return c.unsupportedParameter("caseInstanceId")
	}
	started, err := c.start(d, request)
	if err != nil {
		definitionID := c.path.id()
		if d != nil {
			definitionID = d.ID
		}
		return commandFailed(err, "Cannot instantiate process definition "+definitionID)
	}
	body := appendResult(c, c.appendSelfLink(c.Body, "/process-instance/", started.ID), instances.columns[1:], started, started.Root)
	if withVariables {
		body = AppendVariables(append(body, `,"variables":`...), c.engine.ResultVariables(started))
	}
	return c.answerJSON(append(body, '}'))
}

// appendResult appends the members of what a command ran. Its last column, ended, is true as soon as the token has ended.
func appendResult[T any](c *Call, dst []byte, cs columns[T], row T, e execution) []byte {
	dst = cs[:len(cs)-1].appendMembers(dst, row)
	return boolean(c.engine.ResultEnded(e)).appendTo(append(dst, `,"ended":`...))
}

func (c *Call) start(d definition, request core.StartRequest) (instance, error) {
	if err := c.badInput(); err != nil {
		return nil, err
	}
	if d == nil {
		return nil, engineError(core.NullValue, "no deployed process definition found with id '%s': processDefinition is null", c.path.id())
	}
	return c.engine.Start(c.now, d, request)
}

// instruction reads a start instruction. Its first fault is kept for badInput.
func (c *Call) instruction(node jackson.Node) (instruction core.Instruction) {
	kind, targetField := node.Get("type").Text(), "activityId"
	switch kind {
	case "startBeforeActivity":
		instruction.Type = core.StartBeforeActivity
	case "startAfterActivity":
		instruction.Type = core.StartAfterActivity
	case "startTransition":
		instruction.Type, targetField = core.StartTransition, "transitionId"
	case "cancel":
		c.noteFault(unsupported("the start instruction %q", kind))
	default:
		node.Reject()
	}
	target := node.Get(targetField)
	if instruction.Target = target.Text(); target.IsNull() {
		c.noteFault(invalid(badRequest, "For instruction type '%s': '%s' must be set", kind, targetField))
	}
	for name, variable := range node.Get("variables").Members() {
		if variable.Get("local").Bool() {
			instruction.LocalVariables = append(instruction.LocalVariables, c.variable(name, variable))
		} else {
			instruction.Variables = append(instruction.Variables, c.variable(name, variable))
		}
	}
	return instruction
}
