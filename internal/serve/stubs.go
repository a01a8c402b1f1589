package serve

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/engine/fake"
)

const stubExample = `{"variables":{"approved":true}}, {"result":"low"}, {"bpmnError":"declined"} or {"error":"no answer"}`

// A stub is a fixed answer in place of what needs a JVM.
type stub struct {
	Variables map[string]jsontext.Value `json:"variables"`
	Result    jsontext.Value            `json:"result"`    // of a decision, a script or a bean's method
	BPMNError string                    `json:"bpmnError"` // the code to throw
	Error     string                    `json:"error"`     // the failure's message, or the BPMN error's
}

// InstallStubs installs the stubs of a JSON object whose keys are their names.
func (s *Server) InstallStubs(document []byte) error {
	document, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), document) // as Windows saves it
	if err != nil {
		return err
	}
	var stubs map[string]stub
	if err := json.Unmarshal(document, &stubs, json.RejectUnknownMembers(true)); err != nil {
		return fmt.Errorf("%w; a stub is one of %s", err, stubExample)
	}
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(stubs)) {
		problems = append(problems, s.install(name, stubs[name]))
	}
	return errors.Join(problems...)
}

func (s *Server) putStub(w http.ResponseWriter, r *http.Request) error {
	var answer stub
	if err := readJSON(r, &answer, stubExample); err != nil {
		return err
	}
	if err := s.install(r.PathValue("name"), answer); err != nil {
		return err
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}

func (s *Server) install(name string, answer stub) error {
	if name == "" {
		return errors.New("a stub needs a name: an element's id or name, or a class, bean, decision or process key")
	}
	names, variables := slices.Sorted(maps.Keys(answer.Variables)), map[string]engine.Value{}
	for _, variable := range names {
		value, err := variableValue(answer.Variables[variable])
		if err != nil {
			return fmt.Errorf("stub %q, variable %q: %w", name, variable, err)
		}
		variables[variable] = value
	}
	result, err := variableValue(answer.Result)
	if err != nil {
		return fmt.Errorf("stub %q, result: %w", name, err)
	}
	s.engine.Stub(name, func(call *fake.Call) error {
		call.Return(result)
		for _, variable := range names { // in one order, since each write can fire a conditional event
			call.Set(variable, variables[variable])
		}
		switch {
		case answer.BPMNError != "":
			return fake.BPMNError(answer.BPMNError, answer.Error)
		case answer.Error != "":
			return errors.New(answer.Error)
		}
		return nil
	})
	return nil
}

// variableValue reads a variable as the REST API writes it, {"type": …, "value": …},
// or as a bare JSON value.
func variableValue(raw jsontext.Value) (engine.Value, error) {
	var typed engine.Value
	if json.Unmarshal(raw, &typed, json.RejectUnknownMembers(true)) == nil && typed.Raw != nil {
		return typed, nil
	}
	return engine.ValueOf(raw)
}

// explain words the engine's complaint for someone who writes no Go.
func explain(err error) string {
	if missing, ok := errors.AsType[*fake.MissingStubError](err); ok {
		return fmt.Sprintf("%s needs a stub for its %s: start with --stubs FILE, or PUT /taskrig/stubs/%s with {}",
			missing.ElementID, missing.Needs, missing.ElementID)
	}
	return err.Error()
}
