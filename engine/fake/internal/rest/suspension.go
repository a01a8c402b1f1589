package rest

import (
	"slices"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
)

func suspendInstance(c *Call) error {
	suspended := c.flag("suspended")
	if err := c.badInput(); err != nil {
		return err
	}
	return c.engine.SuspendInstance(c.now, c.path.id(), suspended)
}

func suspendInstances(c *Call) error {
	suspended, definitionID, key := c.flag("suspended"), c.text("processDefinitionId"), c.text("processDefinitionKey")
	tenant, withoutTenant := c.text("processDefinitionTenantId"), c.flag("processDefinitionWithoutTenantId")
	ids, err := selectedInstances(c)
	if err != nil {
		return err
	}
	byDefinition := definitionID != nil || key != nil
	byGroup := slices.ContainsFunc(instanceSelectors[:], func(name string) bool { return !c.body.Get(name).IsNull() })
	switch {
	case byDefinition && byGroup:
		return invalid(badRequest, "Choose either a single processInstance with processDefinitionId or processDefinitionKey "+
			"or a group of processInstances with processInstanceIds, procesInstanceQuery or historicProcessInstanceQuery.")
	case definitionID != nil && key != nil:
		return invalid(badRequest, "Only one of processDefinitionId or processDefinitionKey should be set to update the suspension state.")
	case !byDefinition && !byGroup:
		return invalid(badRequest, "Either processDefinitionId or processDefinitionKey should be set to update the suspension state.")
	case byGroup && len(ids) == 0:
		return engineError(core.BadUserRequest, "No process instance ids given: Process Instance ids is empty")
	case byDefinition:
		selects := func(d *core.Definition, of string) bool {
			ofTenant := tenant != nil && of == *tenant || tenant == nil && (!withoutTenant || of == "")
			return key != nil && d.Key == *key && ofTenant || key == nil && d.ID == *definitionID
		}
		for i := range c.engine.Instances() {
			if selects(i.Definition, i.Tenant) {
				ids = append(ids, i.ID.String())
			}
		}
		for d := range c.engine.Definitions() {
			if !selects(d, d.Tenant) {
				continue
			}
			if err := c.engine.SuspendStartTimer(c.now, d, suspended); err != nil {
				return err
			}
		}
	}
	for _, id := range missingFirst(ids, c.engine.Instance) {
		if err := c.engine.SuspendInstance(c.now, id, suspended); err != nil {
			return err
		}
	}
	return nil
}

var instanceSelectors = [...]string{"processInstanceIds", "processInstanceQuery", "historicProcessInstanceQuery"}

// selectedInstances returns the ids of the instances that a body names by its instanceSelectors.
func selectedInstances(c *Call) ([]string, error) {
	ids := c.body.Get(instanceSelectors[0]).Texts()
	for i, t := range [...]*table[instance]{&instances, &historicInstances} {
		selected, err := t.selectedBy(c, c.body.Get(instanceSelectors[i+1]))
		if err != nil {
			return nil, err
		}
		for _, instance := range selected {
			ids = append(ids, instance.ID.String())
		}
	}
	return ids, c.badInput()
}
