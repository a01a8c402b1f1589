package worker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/bpmn"
)

const (
	maxCachedModels = 256
	maxCallDepth    = 100
)

var errCannotTell = errors.New("the model does not show where the error goes")

func (r *reporter) unjudged() bool { return r.outcome.kind == ThrewBPMNError && !r.judged }

// judge turns a BPMN error that nothing catches into an incident. It fails only
// if the engine may tell later; when it cannot, the error is sent as it is.
func (r *reporter) judge() error {
	search := catchSearch{session: r.session, code: r.outcome.code}
	var caught bool
	err := r.session.request(requestTimeout(r.topic.LockDuration/4), func(ctx context.Context) (err error) {
		caught, err = search.from(ctx, r.task)
		return err
	})
	switch {
	case err == nil && caught:
		r.judged = true
	case err == nil:
		r.outcome = incident(search.uncaught(r.task, r.outcome.message))
	case (turnedAway(err) || mayPass(err)) && !isForbidden(err) && !r.proven():
		return err
	default:
		r.proofs = 0
		r.judged = !isFinal(err) // which an outage of the engine's own looks like, too
		r.log(slog.LevelWarn, "cannot tell whether the BPMN error is caught; sending it", "code", r.outcome.code, "error", err)
	}
	return nil
}

// A catchSearch follows a BPMN error outward, as the engine would.
type catchSearch struct {
	session *session
	code    string
	others  []string // the codes that are caught on its way
}

func (c *catchSearch) from(ctx context.Context, task *engine.ExternalTask) (caught bool, err error) {
	client := c.session.worker.client
	instance := engine.ProcessInstance{ID: task.ProcessInstanceID, DefinitionID: task.ProcessDefinitionID}
	process, err := c.catchesAt(ctx, instance.DefinitionID, []string{task.ActivityID}, "")
	for range maxCallDepth {
		if process == nil {
			return err == nil, err
		}
		var callers []engine.ProcessInstance
		if callers, err = client.ProcessInstances(ctx, engine.InstanceFilter{CallerOf: instance.ID}); len(callers) == 0 {
			return false, err
		}
		instance = callers[0]
		var tree engine.ActivityTree
		if tree, err = client.ActivityTree(ctx, instance.ID); err != nil {
			return false, err
		}
		process, err = c.catchesAt(ctx, instance.DefinitionID, activeCalls(tree), process.ID)
	}
	return false, errCannotTell
}

// catchesAt looks for a catcher around any of the elements that may have called
// callee. It returns the process that the error leaves, and nil if it is caught.
func (c *catchSearch) catchesAt(ctx context.Context, definitionID string, elementIDs []string, callee string) (*bpmn.Process, error) {
	model, err := c.session.models.get(ctx, c.session.worker.client, definitionID)
	if err != nil {
		return nil, err
	}
	var left *bpmn.Process
	for _, process := range model.Processes {
		for _, id := range elementIDs {
			element := process.Element(id)
			if element == nil || !mayCall(element, callee) {
				continue
			}
			if element.ErrorCatcher(c.code) != nil {
				return nil, nil
			}
			for _, catcher := range element.ErrorCatchers() {
				if strings.ContainsRune(catcher.Event.Code, utf8.RuneError) { // the engine serves every model as UTF-8
					return nil, errCannotTell
				}
				c.others = append(c.others, strconv.Quote(catcher.Event.Code))
			}
			left = process
		}
	}
	if left == nil {
		return nil, errCannotTell
	}
	return left, nil
}

func mayCall(element *bpmn.Element, callee string) bool {
	if callee == "" || element.Call == nil || element.Call.Key == nil {
		return true
	}
	key := strings.TrimSpace(element.Call.Key.Text)
	return key == callee || strings.Contains(key, "{")
}

func activeCalls(tree engine.ActivityTree) []string {
	var ids []string
	if tree.ActivityType == "callActivity" {
		ids = append(ids, tree.ActivityID)
	}
	for _, child := range tree.Children {
		ids = append(ids, activeCalls(child)...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func (c *catchSearch) uncaught(task *engine.ExternalTask, message string) error {
	slices.Sort(c.others)
	text := fmt.Sprintf("nothing catches BPMN error %q at %s; ", c.code, task.ActivityID)
	if len(c.others) == 0 {
		text += "no code is caught there"
	} else {
		text += "caught there: " + strings.Join(slices.Compact(c.others), ", ")
	}
	if message != "" {
		text += "; its message: " + message
	}
	return errors.New(text)
}

// A modelCache holds deployed models, which never change, by definition id.
type modelCache struct {
	mu     sync.Mutex
	models map[string]*bpmn.Model
}

func (c *modelCache) get(ctx context.Context, client *engine.Client, definitionID string) (*bpmn.Model, error) {
	c.mu.Lock()
	model := c.models[definitionID]
	c.mu.Unlock()
	if model != nil {
		return model, nil
	}
	xml, err := client.DefinitionXML(ctx, definitionID)
	if err != nil {
		return nil, err
	}
	if model, err = bpmn.Read(definitionID, []byte(xml)); err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.models == nil || len(c.models) >= maxCachedModels {
		c.models = map[string]*bpmn.Model{}
	}
	c.models[definitionID] = model
	return model, nil
}
