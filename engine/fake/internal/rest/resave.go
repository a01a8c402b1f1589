package rest

import (
	"github.com/taskrig/taskrig/engine/fake/internal/core"
	"github.com/taskrig/taskrig/internal/value"
)

// resave stores a deserialized Object in Jackson's spelling, if that differs: in Camunda even a read does so.
func (c *Call) resave(v variable) {
	if v.Value.Kind() != value.Object {
		return
	}
	if resaved := v.Value.Resaved(); resaved.Text() != v.Value.Text() {
		c.noteFault(c.engine.RewriteVariable(c.now, v, resaved))
	}
}

// resaveAll resaves those variables of an instance that have been read as vars.
func (c *Call) resaveAll(i instance, vars core.Vars) {
	for _, read := range vars {
		if read.Value.Kind() != value.Object {
			continue
		}
		for _, v := range i.LiveVariables() {
			if v.Name == read.Name && v.Value.Text() == read.Value.Text() {
				c.resave(v)
			}
		}
	}
}
