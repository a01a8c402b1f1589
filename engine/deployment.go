package engine

import (
	"bytes"
	"context"
	"mime/multipart"
	"net/http"
)

// A Resource is one file of a deployment. A model's name must end in .bpmn or .bpmn20.xml.
type Resource struct {
	Name    string
	Content []byte
}

// A Deployment is a set of files to deploy together.
type Deployment struct {
	Name      string
	TenantID  string
	Resources []Resource
}

// Deployed is the result of a deployment.
type Deployed struct {
	ID          string                       `json:"id"`
	Definitions map[string]ProcessDefinition `json:"deployedProcessDefinitions"` // by id
}

// Deploy deploys all the files or none.
func (c *Client) Deploy(ctx context.Context, deployment Deployment) (Deployed, error) {
	// Writing to a buffer cannot fail.
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	if deployment.Name != "" {
		_ = form.WriteField("deployment-name", deployment.Name)
	}
	if deployment.TenantID != "" {
		_ = form.WriteField("tenant-id", deployment.TenantID)
	}
	for _, resource := range deployment.Resources {
		part, _ := form.CreateFormFile(resource.Name, resource.Name)
		_, _ = part.Write(resource.Content)
	}
	_ = form.Close()
	return decode[Deployed](ctx, c, request{
		method: http.MethodPost, path: "/deployment/create", contentType: form.FormDataContentType(), body: body.Bytes(),
	})
}

// DeleteDeployment deletes a deployment with its instances and their history.
// No listener or output mapping runs.
func (c *Client) DeleteDeployment(ctx context.Context, id string) error {
	return c.expectNoContent(ctx, request{
		method: http.MethodDelete, path: pathOf("/deployment", id, ""),
		query: "cascade=true&skipCustomListeners=true&skipIoMappings=true",
	})
}

// Version returns the engine's version, such as 7.24.0.
func (c *Client) Version(ctx context.Context) (string, error) {
	answer, err := get[struct {
		Version string `json:"version"`
	}](ctx, c, "/version", "")
	return answer.Version, err
}
