package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/suggest"
)

// Element returns a process's element, or an error that suggests what was meant.
func Element(process *bpmn.Process, id string) (*bpmn.Element, error) {
	if e := process.Element(id); e != nil && e != process.Root {
		return e, nil
	}
	var ids []string
	for _, e := range process.Elements {
		if e == process.Root || e.Kind == bpmn.MultiInstanceBody {
			continue
		}
		if e.Name != "" && strings.EqualFold(strings.Join(strings.Fields(e.Name), " "), id) {
			return nil, fmt.Errorf("%q is an element's name; write its id, %q", id, e.ID)
		}
		ids = append(ids, e.ID)
	}
	if process.Flow(id) != nil {
		return nil, fmt.Errorf("%q is a sequence flow, which history does not record; name the element it leads to, %q",
			id, process.Flow(id).Target.Inner().ID)
	}
	return nil, fmt.Errorf("the process %s has no element %q%s", process.ID, id, suggest.Near(id, ids))
}

// CheckKey returns an error, with suggestions, unless a deployed file has the process.
func (c *Catalog) CheckKey(key string) error {
	var keys []string
	for process := range c.Processes {
		keys = append(keys, process.ID)
	}
	if slices.Contains(keys, key) {
		return nil
	}
	if len(keys) == 0 {
		return fmt.Errorf("no process %q is deployed, nor any other; pass scenarios.Deploy(\"model.bpmn\") to scenarios.New", key)
	}
	return fmt.Errorf("no process %q is deployed%s", key, suggest.Near(key, keys))
}

// CheckTarget returns an error, with suggestions, unless name can be the topic
// of an external task or, if ids is set, the id of one.
func (c *Catalog) CheckTarget(name string, ids bool) error {
	var names []string
	for e := range c.Elements {
		external := e.External()
		if external == nil {
			continue
		}
		if external.Topic == nil || strings.Contains(external.Topic.Text, "{") { // an expression can give any topic
			return nil
		}
		if names = append(names, external.Topic.Text); ids {
			names = append(names, e.ID)
		}
	}
	switch {
	case slices.Contains(names, name) || len(c.Files()) == 0:
		return nil
	case ids:
		return fmt.Errorf("no external task has the topic or id %q%s", name, suggest.Near(name, names))
	}
	return fmt.Errorf("no external task has the topic %q%s", name, suggest.Near(name, names))
}

// CheckEvent returns an error, with suggestions, unless a deployed model can
// wait for a message or signal of this name.
func (c *Catalog) CheckEvent(trigger bpmn.Trigger, name string) error {
	var names []string
	for e := range c.Elements {
		if e.Trigger() != trigger || e.Event.Name == nil {
			continue
		}
		if e.Event.Name.Text == name || strings.Contains(e.Event.Name.Text, "{") {
			return nil
		}
		names = append(names, e.Event.Name.Text)
	}
	if len(c.Files()) == 0 {
		return nil
	}
	return fmt.Errorf("no model has a %v of that name%s", trigger, suggest.Near(name, names))
}
