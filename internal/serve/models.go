package serve

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/engine/fake"
	"github.com/taskrig/taskrig/internal/bpmnfile"
)

// modelOf returns the file that holds a definition, byte for byte. The
// definition's /xml would garble one that is not in UTF-8, as Camunda's does.
func (s *Server) modelOf(ctx context.Context, definition engine.ProcessDefinition) (bpmnfile.File, error) {
	type resource struct {
		ID   string `json:"id"`
		Name string `json:"name"`
	}
	path := "/deployment/" + url.PathEscape(definition.DeploymentID) + "/resources"
	resources, err := query[[]resource](ctx, s, path)
	if err != nil {
		return bpmnfile.File{}, err
	}
	i := slices.IndexFunc(resources, func(r resource) bool { return r.Name == definition.Resource })
	if i < 0 {
		return bpmnfile.File{}, fmt.Errorf("the deployment of %s lacks %s", definition.ID, definition.Resource)
	}
	data, err := s.get(ctx, path+"/"+url.PathEscape(resources[i].ID)+"/data")
	return bpmnfile.File{Path: definition.Resource, Data: data}, err
}

// query asks the engine for what engine.Client has no call for.
func query[T any](ctx context.Context, s *Server, path string) (answer T, err error) {
	body, err := s.get(ctx, path)
	if err == nil {
		err = json.Unmarshal(body, &answer, jsontext.AllowInvalidUTF8(true))
	}
	return answer, err
}

func (s *Server) get(ctx context.Context, path string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, fake.URL+path, nil)
	if err != nil {
		return nil, err
	}
	response, err := s.engine.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("GET %s: %s", path, response.Status)
	}
	return io.ReadAll(response.Body)
}
