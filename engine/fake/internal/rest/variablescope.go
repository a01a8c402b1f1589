package rest

import (
	"fmt"
	"mime"
	"strings"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
	"github.com/taskrig/taskrig/internal/value"
)

// variableScope serves the variables of the execution or user task in a path.
type variableScope struct {
	name          string // in errors
	local, ofTask bool
}

func (s variableScope) routes(path string) []route {
	return []route{
		view("GET "+path, s.list, "deserializeValues"),
		command("POST "+path, s.modify),
		view("GET "+path+"/{name}", s.get, "deserializeValue"),
		command("PUT "+path+"/{name}", s.put),
		action("DELETE "+path+"/{name}", s.remove),
		action("GET "+path+"/{name}/data", s.download),
		action("POST "+path+"/{name}/data", s.upload).consuming(multipartType),
	}
}

// holder is an execution or a user task.
type holder interface {
	Variables() core.Vars
	LocalVariables() core.Vars
}

func (s variableScope) holder(c *Call) (holder, instance, error) {
	if s.ofTask {
		if task, ok := userTasks.find(c); ok {
			return task, task.Instance, nil
		}
		return nil, nil, engineError(core.NullValue, "task %s doesn't exist: task is null", c.path.id())
	}
	if e, ok := executions.find(c); ok {
		return e, e.Instance, nil
	}
	return nil, nil, engineError(core.NullValue, "execution %s doesn't exist: execution is null", c.path.id())
}

func (s variableScope) read(c *Call) (core.Vars, instance, error) {
	switch h, owner, err := s.holder(c); {
	case err != nil:
		return nil, nil, err
	case s.local:
		return h.LocalVariables(), owner, nil
	default:
		return h.Variables(), owner, nil
	}
}

// failed words an error about the variable in the path.
func (s variableScope) failed(c *Call, verb string, err error) error {
	if err == nil {
		return nil
	}
	return commandFailed(err, fmt.Sprintf("Cannot %s %s variable %s", verb, s.name, c.path.values[1]))
}

func (s variableScope) list(c *Call) error {
	vars, owner, err := s.read(c)
	if err != nil {
		return err
	}
	deserialize := c.option("deserializeValues", true)
	body, err := appendVariables(c.Body, vars, deserialize)
	if err != nil {
		return err
	}
	if deserialize {
		c.resaveAll(owner, vars)
	}
	return c.answerJSON(body)
}

func (s variableScope) lookUp(c *Call) (core.Var, instance, error) {
	vars, owner, err := s.read(c)
	if err != nil {
		return core.Var{}, nil, s.failed(c, "get", err)
	}
	for _, v := range vars {
		if v.Name == c.path.values[1] {
			return v, owner, nil
		}
	}
	return core.Var{}, nil, invalid(notFound, "%s variable with name %s does not exist", s.name, c.path.values[1])
}

func (s variableScope) get(c *Call) error {
	v, owner, err := s.lookUp(c)
	if err != nil {
		return err
	}
	deserialize := c.option("deserializeValue", true)
	body, err := appendVariable(c.Body, v.Name, v.Value, deserialize)
	if err != nil {
		return s.failed(c, "get", err)
	}
	if deserialize {
		c.resaveAll(owner, core.Vars{v})
	}
	return c.answerJSON(body)
}

func (s variableScope) download(c *Call) error {
	v, _, err := s.lookUp(c)
	if err != nil {
		return err
	}
	return c.answerBinary(v.Value)
}

func (c *Call) answerBinary(v value.Value) error {
	if v.Kind() != value.Bytes && v.Kind() != value.File {
		return invalid(badRequest, "Value of variable with id %s is not a binary value.", c.path.id())
	}
	if c.Body = append(c.Body, v.Text()...); v.Kind() == value.Bytes {
		c.Status, c.ContentType = statusOK, binaryType
		return nil
	}
	file := v.FileInfo()
	err := c.answerFile(file.Name, file.MimeType)
	if file.Encoding != "" {
		c.ContentType += ";charset=" + file.Encoding
	}
	return err
}

func (s variableScope) write(c *Call, set core.Vars, remove []string) error {
	if err := c.badInput(); err != nil {
		return err
	}
	if s.ofTask {
		return c.engine.ModifyTaskVariables(c.now, c.path.id(), s.local, set, remove)
	}
	return c.engine.ModifyVariables(c.now, c.path.id(), s.local, set, remove)
}

func (s variableScope) modify(c *Call) error {
	set, remove := c.variables(c.body.Get("modifications")), c.body.Get("deletions").Texts()
	if err := c.badInput(); err != nil {
		return inputFailed(err, "Cannot modify variables for "+s.name)
	}
	if err := s.write(c, set, remove); err != nil {
		return commandFailed(err, "Cannot modify variables for "+s.name+" "+c.path.id())
	}
	return nil
}

func (s variableScope) put(c *Call) error {
	err := s.failed(c, "put", s.write(c, core.Vars{c.variable(c.path.values[1], c.body)}, nil))
	if f, ok := err.(*failure); ok && f.cause != nil && isBadUserRequest(f.cause) { //nolint:errorlint // made just above
		f.status = badRequest
	}
	return err
}

func (s variableScope) remove(c *Call) error {
	if _, exists := userTasks.find(c); s.ofTask && !exists {
		return s.failed(c, "delete", engineError(core.NullValue, "Cannot find task with id %s: task is null", c.path.id()))
	}
	return s.failed(c, "delete", s.write(c, nil, []string{c.path.values[1]}))
}

func (s variableScope) upload(c *Call) error {
	form, err := c.readForm()
	if err != nil {
		return err
	}
	v, err := uploadedValue(form)
	if err != nil {
		return err
	}
	return s.failed(c, "put", s.write(c, core.Vars{{Name: c.path.values[1], Value: v}}, nil))
}

func uploadedValue(f form) (v value.Value, err error) {
	data, valueType := f.part("data"), f.text("valueType")
	switch {
	case f.part("type") != nil:
		return v, unsupported(`the form part "type", which names a Java class`)
	case data == nil:
		return v, nullPointer("org.camunda.bpm.engine.rest.mapper.MultipartFormData$FormPart.getBinaryContent()", `"binaryDataFormPart"`)
	case valueType == nil || *valueType == "Bytes" || *valueType == "bytes":
		return value.OfBytes(string(data.data)), nil
	case *valueType != "File" && *valueType != "file":
		return v, unsupported("an upload with the valueType %q", *valueType)
	case data.filename == nil:
		return v, errNoFilename
	case data.contentType == "":
		data.contentType = binaryType
	}
	mediaType, parameters, err := mime.ParseMediaType(data.contentType)
	if err != nil {
		return v, thrown(badRequest, restException, "Invalid mime type given")
	}
	v = value.OfFile(string(data.data), value.FileInfo{Name: *data.filename, MimeType: mediaType, Encoding: parameters["encoding"]})
	return v.WithTransient(strings.EqualFold(parameters["transient"], "true")), nil
}
