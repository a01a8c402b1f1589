package worker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/bpmn"
)

const maxCallDepth = 100

var errCannotTell = errors.New("the model does not show where the error goes")

func (r *reporter) unjudged() bool { return r.outcome.kind == ThrewBPMNError && !r.judged }

// judge turns a BPMN error that nothing catches into an incident. It fails only
// if the engine may tell later; when it cannot, the error is sent as it is.
func (r *reporter) judge() error {
	search := catchSearch{session: r.session, code: r.outcome.code}
	var caught bool
	err := r.session.request(r.timeout, func(ctx context.Context) (err error) {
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
		var calls []string
		if calls, err = c.callsOf(ctx, instance.ID, callers[0].ID); err != nil {
			return false, err
		}
		instance = callers[0]
		process, err = c.catchesAt(ctx, instance.DefinitionID, calls, process.ID)
	}
	return false, errCannotTell
}

// callsOf returns the caller's call activities that may have started the callee.
// Only history tells which of several did, and an engine need not keep any.
func (c *catchSearch) callsOf(ctx context.Context, calleeID, callerID string) ([]string, error) {
	client := c.session.worker.client
	tree, err := client.ActivityTree(ctx, callerID)
	calls := activeCalls(tree)
	if len(calls) < 2 {
		return calls, err
	}
	for _, call := range calls {
		visits, err := client.HistoricActivities(ctx, engine.Filter{ProcessInstanceID: callerID, ActivityID: call})
		if errors.Is(err, engine.ErrUnreachable) {
			return nil, err
		}
		if slices.ContainsFunc(visits, func(v engine.HistoricActivity) bool { return v.CalledProcessInstanceID == calleeID }) {
			return []string{call}, nil
		}
	}
	return calls, nil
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
