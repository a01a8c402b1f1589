// Package engineclock sets the clock of a stock Camunda 7 or Operaton engine.
//
// The engine has no endpoint for that, but a script task can reach its clock.
// Once set, the clock stands still for the whole engine.
package engineclock

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/taskrig/taskrig/engine"
)

// Key is the key of the process that sets the clock. Each move leaves a
// historic instance of it until Close.
const Key = "taskrig-clock"

// A Clock controls one engine's clock. It is not safe for concurrent use.
type Clock struct {
	client       *engine.Client
	deploymentID string
	definitionID string
	now          time.Time
}

// script names the clock's class for one vendor and script language.
type script struct{ format, source string }

func scripts() []script {
	const move = "if (now == null) { clock.reset() } else { clock.setCurrentTime(now) }"
	var all []script
	// Groovy compiles a script once, so it is the quicker; JavaScript is in every distribution.
	for _, format := range []string{"groovy", "javascript"} {
		for _, vendor := range []string{"org.camunda", "org.operaton"} {
			class := vendor + ".bpm.engine.impl.util.ClockUtil"
			if format == "javascript" {
				class = "Java.type('" + class + "')"
			}
			all = append(all, script{format, "var clock = " + class + "; " + move + "; null"})
		}
	}
	return all
}

const model = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:camunda="http://camunda.org/schema/1.0/bpmn" targetNamespace="taskrig">
<process id="` + Key + `" isExecutable="true" camunda:historyTimeToLive="1" camunda:isStartableInTasklist="false">
<startEvent id="start"/><sequenceFlow id="flow" sourceRef="start" targetRef="move"/>
<scriptTask id="move" scriptFormat="%s"><script>%s</script></scriptTask>
</process></definitions>`

// Open deploys the process that sets the clock, and leaves the clock running.
func Open(ctx context.Context, client *engine.Client) (*Clock, error) {
	var refusals []error
	for _, s := range scripts() {
		deployed, err := client.Deploy(ctx, engine.Deployment{
			Name:      Key,
			Resources: []engine.Resource{{Name: Key + ".bpmn", Content: fmt.Appendf(nil, model, s.format, s.source)}},
		})
		if err != nil {
			return nil, fmt.Errorf("deploy the clock process: %w", err)
		}
		clock := &Clock{client: client, deploymentID: deployed.ID}
		for id := range deployed.Definitions {
			clock.definitionID = id
		}
		if err = clock.Reset(ctx); err == nil {
			return clock, nil
		}
		refusals = append(refusals, err, client.DeleteDeployment(ctx, deployed.ID))
	}
	return nil, fmt.Errorf("virtual time needs an engine that runs Groovy or JavaScript: %w", errors.Join(refusals...))
}

// Set stops the engine's clock at now, to the millisecond. It makes no request
// if the clock is there already.
func (c *Clock) Set(ctx context.Context, now time.Time) error {
	now = now.Truncate(time.Millisecond)
	if now.Equal(c.now) {
		return nil
	}
	return c.move(ctx, now, now)
}

// Reset lets the engine's clock follow the wall clock again.
func (c *Clock) Reset(ctx context.Context) error { return c.move(ctx, time.Time{}, nil) }

func (c *Clock) move(ctx context.Context, to time.Time, variable any) error {
	value, _ := engine.ValueOf(variable) // a time or nil
	value.Info.Transient = true
	c.now = time.Time{} // unknown, should the request fail
	if _, err := c.client.Start(ctx, engine.Start{DefinitionID: c.definitionID, Variables: engine.Vars{"now": value}}); err != nil {
		return fmt.Errorf("set the engine's clock: %w", err)
	}
	c.now = to
	return nil
}

// Close resets the clock, and deletes the process with its history.
func (c *Clock) Close(ctx context.Context) error {
	return errors.Join(c.Reset(ctx), c.client.DeleteDeployment(ctx, c.deploymentID))
}
