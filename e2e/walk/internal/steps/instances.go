package steps

import (
	"net/http"
	"slices"

	"github.com/taskrig/taskrig/e2e/walk/internal/lockstep"
	"github.com/taskrig/taskrig/e2e/walk/internal/models"
)

const kindDeleteDeployment = "delete deployment"

var tenants = []string{"acme", "beta"}

func (c *chooser) deploy() *step {
	s := post("deploy", "/deployment/create", nil)
	s.Files, s.Params = c.files, map[string]string{"deployment-name": "walk", "deployment-source": lockstep.Source}
	if c.chance(c.odd) {
		s.Params["tenant-id"] = tenants[0]
	}
	return s
}

func (c *chooser) redeploy() *step {
	if len(c.views[deployments]) > 2 {
		return nil
	}
	s := c.deploy()
	for _, choices := range [][]string{
		{"tenant-id", tenants[0], tenants[1]}, {"deployment-name", "other"},
		{"enable-duplicate-filtering", "true"}, {"deploy-changed-only", "true"},
	} {
		if c.chance(25) {
			s.Params[choices[0]] = pick(c, choices[1:]...)
		}
	}
	return s
}

func (c *chooser) deleteDeployment() *step {
	deployment := c.anyOf(deployments)
	if deployment == nil {
		return nil
	}
	s := request(kindDeleteDeployment, http.MethodDelete, "/deployment/"+text(deployment, "id"), nil)
	s.Params = c.skips(50)
	s.Params["cascade"] = "true"
	return s
}

// skips turns on, that percent of the time each, the flags that spare listeners and mappings.
func (c *chooser) skips(percent int) map[string]string {
	params := map[string]string{}
	for _, flag := range []string{"skipCustomListeners", "skipIoMappings"} {
		if c.chance(percent) {
			params[flag] = "true"
		}
	}
	return params
}

// start keeps few instances alive: one gets further than many.
func (c *chooser) start() *step {
	if len(c.views[instances]) > 0 && !c.chance(20/len(c.views[instances])) {
		return nil
	}
	return c.startAny()
}

func (c *chooser) startAny() *step {
	if len(c.StartMessages) > 0 && c.chance(50) {
		body := object{"messageName": pick(c, c.StartMessages...), "processVariables": c.variables(100), "businessKey": pick(c, "k1", "k2")}
		c.sometimes(50, body, "resultEnabled", true)
		return post("message", "/message", body)
	}
	return c.startWith(c.someDefinition(), object{"variables": c.variables(100)})
}

// someDefinition prefers the processes that nothing calls.
func (c *chooser) someDefinition() object {
	if top := c.one(definitions, func(d object) bool { return !c.processOf(d).Called }); top != nil && c.chance(90) {
		return top
	}
	return pick(c, c.views[definitions]...)
}

func (c *chooser) processOf(definition object) models.Process {
	if i := slices.IndexFunc(c.Processes, func(p models.Process) bool { return p.Key == definition["key"] }); i >= 0 {
		return c.Processes[i]
	}
	return models.Process{}
}

func (c *chooser) startWith(definition, body object) *step {
	c.sometimes(70, body, "businessKey", "k1", "k2")
	c.sometimes(20, body, "withVariablesInReturn", true)
	return post("start", c.definitionPath(definition)+"/start", body)
}

func (c *chooser) definitionPath(definition object) string {
	switch tenant := text(definition, "tenantId"); {
	case c.chance(25) || definition["key"] == nil:
		return "/process-definition/" + text(definition, "id")
	case tenant != "" && c.chance(95):
		return "/process-definition/key/" + text(definition, "key") + "/tenant-id/" + tenant
	default:
		return "/process-definition/key/" + text(definition, "key")
	}
}

func (c *chooser) startOddly() *step {
	definition := pick(c, c.anyOf(definitions), c.anyOf(definitions), object{"id": "unknown", "key": "unknown"})
	return c.startWith(definition, object{"variables": c.variables(pick(c, 0, 70))})
}

func (c *chooser) startInTheMiddle() *step {
	definition := c.someDefinition()
	process := c.processOf(definition)
	var instructions []object
	for range 1 + c.IntN(5)/3 {
		instruction := object{"type": "startBeforeActivity", "activityId": pick(c, process.Elements...)}
		switch c.IntN(12) {
		case 0, 1:
			instruction["type"] = "startAfterActivity"
		case 2, 3:
			instruction = object{"type": "startTransition", "transitionId": pick(c, process.Flows...)}
		case 4:
			c.sometimes(30, instruction, "activityId", "Unknown")
		}
		c.sometimes(20, instruction, "variables", c.fewVariables(), object{"x": object{"value": 1, "local": true}})
		instructions = append(instructions, instruction)
	}
	body := object{"variables": c.variables(100), "startInstructions": instructions}
	c.sometimes(15, body, "skipCustomListeners", true)
	c.sometimes(15, body, "skipIoMappings", true)
	s := c.startWith(definition, body)
	s.Kind = "start in the middle"
	return s
}

// suspend mostly wakes an instance if one is suspended, so that the walk goes on.
func (c *chooser) suspend() *step {
	instance, suspended := c.anyOf(instances), c.chance(80)
	if asleep := c.one(instances, func(o object) bool { return !isActive(o) }); asleep != nil && c.chance(80) {
		instance, suspended = asleep, false
	}
	if instance == nil {
		return nil
	}
	if c.chance(20) {
		return put("suspend many", "/process-instance/suspended", pick(c,
			object{"suspended": suspended, "processDefinitionKey": instance["definitionKey"]},
			object{"suspended": suspended, "processDefinitionId": instance["definitionId"]},
			object{"suspended": suspended, "processInstanceIds": []any{instance["id"]}}))
	}
	return put("suspend", "/process-instance/"+text(instance, "id")+"/suspended", object{"suspended": suspended})
}

func (c *chooser) deleteInstance() *step {
	instance := c.anyOf(instances)
	if instance == nil {
		return nil
	}
	s := request("delete instance", http.MethodDelete, "/process-instance/"+text(instance, "id"), nil)
	s.Params = c.skips(25)
	if c.chance(15) {
		s.Params["skipSubprocesses"] = "true"
	}
	if c.chance(15) {
		s.Params["failIfNotExists"] = "false"
	}
	return s
}
