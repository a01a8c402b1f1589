package rest

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
)

type deployment = *core.Deployment

func deploymentRoutes() []route {
	return append(deployments.routes("/deployment", "GET"),
		view("POST /deployment/create", createDeployment).consuming(multipartType),
		view("GET /deployment/{id}", deployments.get(invalidRequest, "Deployment with id '%s' does not exist")),
		action("DELETE /deployment/{id}", deleteDeployment, "cascade", "skipCustomListeners", "skipIoMappings"),
		view("GET /deployment/{id}/resources", listResources),
		view("GET /deployment/{id}/resources/{resourceId}", getResource),
		action("GET /deployment/{id}/resources/{resourceId}/data", getResourceData),
	)
}

var deployments = table[deployment]{
	rows: (*core.Engine).Deployments,
	byID: (*core.Engine).Deployment,
	age:  func(d deployment) core.ID { return d.ID },
	columns: columns[deployment]{
		{"links", noLinks[deployment]},
		{"id", func(d deployment) cell { return id(d.ID) }},
		{"name", func(d deployment) cell { return textOrNull(d.Name) }},
		{"source", func(d deployment) cell { return textOrNull(d.Source) }},
		{"deploymentTime", func(d deployment) cell { return date(d.Time) }},
		{"tenantId", func(d deployment) cell { return nonEmpty(d.Tenant) }},
	},
	filters: filters{
		"id":              is("id"),
		"name":            is("name"),
		"nameLike":        like("name"),
		"source":          is("source"),
		"withoutSource":   whenNull("source"),
		"before":          before("deploymentTime"),
		"after":           after("deploymentTime"),
		"tenantIdIn":      tenantIn("includeDeploymentsWithoutTenantId"),
		"withoutTenantId": whenNull("tenantId"),

		"includeDeploymentsWithoutTenantId": modifier,
	},
	conflicts: []conflict{
		{"source", "withoutSource", invalid(badRequest, `The query parameters "withoutSource" and "source" cannot be used in combination.`)},
	},
	sortKeys: sortKeys(nil, "id", "name", "deploymentTime", "tenantId"),
}

// noLinks is the first column of what gets a link to itself only when it is made.
func noLinks[T any](T) cell { return cell{kind: jsonCell, text: "[]"} }

func deleteDeployment(c *Call) error {
	if _, ok := deployments.find(c); !ok {
		return invalid(notFound, "Deployment with id '%s' do not exist", c.path.id())
	}
	enabled := func(name string) bool {
		value, _ := c.parameter(name)
		return value == "true"
	}
	return c.engine.DeleteDeployment(c.now, c.path.id(), core.DeleteOptions{
		Cascade: enabled("cascade"), SkipCustomListeners: enabled("skipCustomListeners"), SkipIOMappings: enabled("skipIoMappings"),
	})
}

func resourceColumns(deploymentID string) columns[core.Resource] {
	return columns[core.Resource]{
		{"id", func(r core.Resource) cell { return id(r.ID) }},
		{"name", func(r core.Resource) cell { return text(r.Name) }},
		{"deploymentId", func(core.Resource) cell { return text(deploymentID) }},
	}
}

const noResources = "Deployment resources for deployment id '%s' do not exist."

func listResources(c *Call) error {
	d, ok := deployments.find(c)
	if !ok {
		return invalid(notFound, noResources, c.path.id())
	}
	byName := slices.SortedFunc(slices.Values(d.Resources), func(a, b core.Resource) int { return strings.Compare(a.Name, b.Name) })
	return c.answerJSON(appendArray(c.Body, byName, resourceColumns(c.path.id()).appendObject))
}

// resource returns the resource in the call's path, and whether its deployment exists.
func (c *Call) resource() (resource *core.Resource, deployed bool) {
	d, deployed := deployments.find(c)
	if !deployed {
		return nil, false
	}
	wanted := core.ParseID(c.path.values[1])
	if i := slices.IndexFunc(d.Resources, func(r core.Resource) bool { return r.ID == wanted }); i >= 0 {
		return &d.Resources[i], true
	}
	return nil, true
}

func getResource(c *Call) error {
	switch resource, deployed := c.resource(); {
	case !deployed:
		return invalid(notFound, noResources, c.path.id())
	case resource == nil:
		return invalid(notFound, "Deployment resource with resource id '%s' for deployment id '%s' does not exist.", c.path.values[1], c.path.id())
	default:
		return c.answerJSON(resourceColumns(c.path.id()).appendObject(c.Body, *resource))
	}
}

// resourceTypes are Camunda's own, by extension.
var resourceTypes = map[string]string{
	".bpmn": "application/xml", ".cmmn": "application/xml", ".dmn": "application/xml", ".xml": "application/xml", ".json": jsonType,
	".gif": "image/gif", ".jpeg": "image/jpeg", ".jpe": "image/jpeg", ".jpg": "image/jpeg", ".png": "image/png",
	".svg": "image/svg+xml", ".tiff": "image/tiff", ".tif": "image/tiff", ".html": "text/html",
	".groovy": textType, ".java": textType, ".js": textType, ".php": textType, ".py": textType, ".rb": textType, ".txt": textType,
}

func getResourceData(c *Call) error {
	resource, _ := c.resource()
	if resource == nil {
		return engineError(core.NullValue, "no resource found with id '%s' in deployment '%s': resource is null", c.path.values[1], c.path.id())
	}
	name := path.Base(strings.ReplaceAll(resource.Name, `\`, "/"))
	c.Body = append(c.Body, resource.Data...)
	return c.answerFile(name, resourceTypes[path.Ext(name)])
}

// answerFile answers with c.Body as a download.
func (c *Call) answerFile(name, mediaType string) error {
	if mediaType == "" {
		mediaType = binaryType
	}
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(name)
	c.Status, c.ContentType = statusOK, mediaType
	c.Disposition = `attachment; filename="` + quoted + `"; filename*=UTF-8''` + strings.ReplaceAll(url.QueryEscape(name), "+", "%20")
	return nil
}
