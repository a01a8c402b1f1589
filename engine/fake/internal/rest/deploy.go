package rest

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
)

// deploymentFields are the parts of the form that are not files.
var deploymentFields = []string{
	"deployment-name", "deployment-source", "deployment-activation-time", "tenant-id", "enable-duplicate-filtering", "deploy-changed-only",
}

func createDeployment(c *Call) error {
	form, err := c.readForm()
	if err != nil {
		return err
	}
	request := core.DeployRequest{Name: form.text("deployment-name"), Source: form.text("deployment-source"), Tenant: orEmpty(form.text("tenant-id"))}
	if request.Resources, err = uploadedResources(form); err != nil {
		return err
	}
	if orEmpty(form.text("deployment-activation-time")) != "" {
		return c.unsupportedParameter("deployment-activation-time")
	}
	enabled := func(name string) bool { return strings.EqualFold(orEmpty(form.text(name)), "true") }
	if changedOnly := enabled("deploy-changed-only"); changedOnly || enabled("enable-duplicate-filtering") {
		changed, last := changedResources(c.engine, request)
		if len(changed) == 0 {
			return c.answerDeployment(last, nil)
		}
		if changedOnly {
			request.Resources = changed
		}
	}
	for i, resource := range request.Resources {
		if request.Resources[i], err = prepare(resource); err != nil {
			return err
		}
	}
	d, err := c.engine.Deploy(c.now, request)
	if err != nil {
		return err
	}
	return c.answerDeployment(d, d.Definitions)
}

// uploadedResources returns the form's files. Of two with one name, the later counts.
func uploadedResources(f form) (resources []core.Resource, err error) {
	seen := map[string]bool{}
	for _, p := range slices.Backward(f) {
		switch {
		case slices.Contains(deploymentFields, p.name):
		case p.filename == nil:
			return nil, invalid(badRequest, "No file name found in the deployment resource described by form parameter 'null'.")
		case !seen[*p.filename]:
			seen[*p.filename] = true
			resources = append(resources, core.Resource{Name: *p.filename, Data: p.data})
		}
	}
	if len(resources) == 0 {
		return nil, invalid(badRequest, "No deployment resources contained in the form upload.")
	}
	slices.Reverse(resources)
	return resources, nil
}

// defaultSource is what duplicate filtering takes a missing source for.
const defaultSource = "process application"

// changedResources returns the resources that differ from their last version in deployments of the same
// name, tenant and source. The last deployment, which Camunda answers with if none does, shares only the name.
func changedResources(engine *core.Engine, request core.DeployRequest) (changed []core.Resource, last deployment) {
	latest := map[string][]byte{}
	source := cmp.Or(orEmpty(request.Source), defaultSource)
	for d := range engine.Deployments() {
		if d.Name == nil || request.Name == nil || *d.Name != *request.Name {
			continue
		}
		if last == nil || d.Time > last.Time {
			last = d
		}
		if d.Tenant == request.Tenant && *cmp.Or(d.Source, new(defaultSource)) == source {
			for _, resource := range d.Resources {
				latest[resource.Name] = resource.Data
			}
		}
	}
	return those(request.Resources, func(resource core.Resource) bool {
		data, ok := latest[resource.Name]
		return !ok || !bytes.Equal(data, resource.Data)
	}), last
}

func (c *Call) answerDeployment(d deployment, deployed []definition) error {
	body := deployments.columns[1:].appendMembers(c.appendSelfLink(c.Body, "/deployment/", d.ID), d)
	if body = append(body, `,"deployedProcessDefinitions":`...); len(deployed) == 0 {
		body = append(body, "null"...)
	} else {
		body = append(body, '{')
		for _, definition := range deployed {
			body = definitions.columns.appendObject(appendName(body, definition.ID), definition)
		}
		body = append(body, '}')
	}
	return c.answerJSON(append(body,
		`,"deployedCaseDefinitions":null,"deployedDecisionDefinitions":null,"deployedDecisionRequirementsDefinitions":null}`...))
}
