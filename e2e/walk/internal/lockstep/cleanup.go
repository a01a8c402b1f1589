package lockstep

import (
	_ "embed"
	"fmt"
	"net/http"
)

// Reset readies a real engine for an episode.
func (e *Engine) Reset() error {
	if err := e.RemoveEpisodes(); err != nil {
		return err
	}
	return e.SetClock(Epoch)
}

// RemoveEpisodes deletes the deployments that walks made, with their instances and history.
func (e *Engine) RemoveEpisodes() error {
	force := map[string]string{"cascade": "true", "skipCustomListeners": "true", "skipIoMappings": "true"}
	remove := func() error { return e.deleteAll("/deployment", map[string]string{"source": Source}, force) }
	err := remove()
	if err != nil && e.scrap() {
		return remove()
	}
	return err
}

//go:embed scrap.bpmn
var scrapModel string

// scrap deletes the walk's instances behind the engine's back.
func (e *Engine) scrap() bool {
	deploy := Step{Method: http.MethodPost, Path: "/deployment/create", Params: map[string]string{"deployment-source": Source}, Files: []string{"scrap.bpmn"}}
	start := Step{Method: http.MethodPost, Path: "/process-definition/key/taskrig-walk-scrap/start", Body: Body(struct{}{})}
	return e.Accepts(deploy, Models{"scrap.bpmn": scrapModel}) && e.Accepts(start, nil)
}

// Forget deletes the history of a process.
func (e *Engine) Forget(key string) error {
	return e.deleteAll("/history/process-instance", map[string]string{"processDefinitionKey": key}, nil)
}

func (e *Engine) deleteAll(path string, filter, params map[string]string) error {
	var found []struct{ ID string }
	if err := e.fetch(http.MethodGet, path, filter, &found); err != nil {
		return err
	}
	for _, item := range found {
		if err := e.fetch(http.MethodDelete, path+"/"+item.ID, params, nil); err != nil {
			return fmt.Errorf("tidy up: %w", err)
		}
	}
	return nil
}

// CheckUnused reports an error if the engine holds instances, jobs or history,
// which every unfiltered list would show.
func (e *Engine) CheckUnused() error {
	state, err := e.observe([]string{instances, "job", "event-subscription", "history/process-instance"})
	if err != nil {
		return err
	}
	for view, found := range state {
		if len(found) > 0 {
			return fmt.Errorf("the walk needs an engine to itself, but GET %s/%s lists %d entries", e.URL, view, len(found))
		}
	}
	return nil
}
