package core

import (
	"errors"
	"strings"

	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/juel"
	"github.com/taskrig/taskrig/internal/script"
	"github.com/taskrig/taskrig/internal/value"
)

func (s *site) runScript(source *bpmn.Script) (value.Value, error) {
	language, text, location := source.Language, source.Source, source.Resource
	if isExpression(language) {
		language = must(must(juel.Compile(language)).Eval(s.scope)).String()
	}
	if source.Dynamic != nil && location != "" {
		location = orNull(s.text(source.Dynamic))
	} else if source.Dynamic != nil {
		text = orNull(s.text(source.Dynamic))
	}
	need := s.need(Script, language+" script", location)
	if location != "" {
		resource := s.definition.Deployment.resource(location)
		if resource == nil { // then it is on the class path of a JVM
			return s.standIn(need, nil)
		}
		text = string(resource.Data)
	}
	s.engine.spend(scriptWork)
	result, err := script.Run(language, text, s.scope)
	if errors.Is(err, script.ErrNeedsJVM) {
		return s.standIn(need, nil)
	}
	if errors.Is(err, script.ErrNoJavaScript) {
		return s.standIn(need, unsupported("%s: %v", s.id, err))
	}
	if thrown, ok := errors.AsType[*script.BPMNError](err); ok {
		err = &BPMNError{Code: thrown.Code, Message: nonEmpty(thrown.Message)}
	}
	if err != nil {
		return s.rescue(err, need.What)
	}
	return result, nil
}

func isExpression(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "${") || strings.HasPrefix(text, "#{")
}

func (d *Deployment) resource(location string) *Resource {
	if name, ok := strings.CutPrefix(location, "deployment://"); ok {
		for i := range d.Resources {
			if d.Resources[i].Name == name {
				return &d.Resources[i]
			}
		}
	}
	return nil
}
