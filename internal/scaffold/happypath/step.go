package happypath

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/juel"
)

// work does all that happens in a scenario without a step: it runs due jobs and completes external tasks.
func (t *trial) work(ctx context.Context) error {
	for {
		jobs, jobsErr := t.jobs(ctx)
		tasks, tasksErr := t.client.ExternalTasks(ctx, engine.Filter{})
		err := cmp.Or(jobsErr, tasksErr)
		switch {
		case len(jobs) > 0 && !jobs[0].DueDate.After(t.engine.Now()):
			err = t.runJob(ctx, jobs[0])
		case len(tasks) > 0 && t.reversed:
			err = t.complete(ctx, tasks[len(tasks)-1])
		case len(tasks) > 0:
			err = t.complete(ctx, tasks[0])
		default:
			return err
		}
		if err != nil {
			return err
		}
	}
}

func (t *trial) complete(ctx context.Context, task engine.ExternalTask) error {
	const worker = "taskrig init"
	t.path.Tasks++
	return cmp.Or(
		t.repeat(task.ActivityID),
		t.client.Lock(ctx, task.ID, worker, time.Minute),
		t.client.Complete(ctx, task.ID, engine.Completion{WorkerID: worker, Variables: sendable(t.supply(completeTask, task.TopicName))}),
	)
}

// jobs returns the jobs of instances, the earliest first.
func (t *trial) jobs(ctx context.Context) ([]engine.Job, error) {
	all, err := t.client.Jobs(ctx, engine.Filter{})
	jobs := slices.DeleteFunc(all, func(job engine.Job) bool { return job.ProcessInstanceID == "" })
	t.timerStarts = len(jobs) < len(all)
	slices.SortStableFunc(jobs, func(a, b engine.Job) int { return a.DueDate.Compare(b.DueDate.Time) })
	return jobs, err
}

func (t *trial) runJob(ctx context.Context, job engine.Job) error {
	if err := t.repeat("the job " + job.JobDefinitionID); err != nil {
		return errors.New("the process keeps coming back to a timer or an asynchronous step")
	}
	if job.DueDate.Equal(t.engine.Now()) { // a cycle that runs at its very date is due again
		if err := t.engine.SetClock(job.DueDate.Add(time.Millisecond)); err != nil {
			return err
		}
	}
	return t.client.ExecuteJob(ctx, job.ID)
}

// step does what a spec would do next: it answers whatever waits, and only then lets time pass.
func (t *trial) step(ctx context.Context, tokens []token) error {
	for _, at := range tokens {
		for _, e := range awaited(at.element) {
			if action, name := actionFor(e); action != "" && (action != SetVariables || t.repeats[e.ID] == 0) {
				if err := t.repeat(e.ID); err != nil {
					return err
				}
				step := Step{Action: action, Name: t.resolve(ctx, name, at.instance), Via: at.via}
				if action == SetVariables {
					t.plan.supplyAll(supplier{action, name}, conditionVariables(e))
				}
				step.Vars = t.supply(action, name)
				return t.take(step, t.perform(ctx, step, at.instance))
			}
		}
	}
	jobs, err := t.jobs(ctx)
	if err != nil {
		return err
	}
	if len(jobs) == 0 {
		return fmt.Errorf("no step was found that moves it on from %v", t.path.Waiting)
	}
	step := Step{Action: NextTimer}
	if t.timerStarts { // the next timer might be one of those
		step = Step{Action: Advance, Wait: (max(jobs[0].DueDate.Sub(t.engine.Now()), 0) + time.Second - 1).Truncate(time.Second)}
	}
	return t.take(step, t.engine.SetClock(jobs[0].DueDate.Time))
}

// resolve fills plain variables into the name of a message or a signal.
func (t *trial) resolve(ctx context.Context, name, instance string) string {
	return embedded.ReplaceAllStringFunc(name, func(code string) string {
		var text string
		values, err := t.client.Variables(ctx, instance)
		if value, ok := values[strings.Trim(code, "$#{} ")]; err != nil || !ok || value.Decode(&text) != nil {
			return code
		}
		return text
	})
}

func (t *trial) take(step Step, err error) error {
	if err == nil {
		t.path.Steps = append(t.path.Steps, step)
	}
	return err
}

// awaited returns what can move a token on in the ordinary way: no boundary event does.
func awaited(e *bpmn.Element) []*bpmn.Element {
	if e.Kind == bpmn.EventBasedGateway {
		return e.Catchers
	}
	return []*bpmn.Element{e}
}

func actionFor(e *bpmn.Element) (Action, string) {
	catches := e.Kind == bpmn.CatchEvent || e.Kind == bpmn.ReceiveTask
	switch {
	case e.Kind == bpmn.UserTask:
		return CompleteUserTask, e.ID
	case catches && e.Trigger() == bpmn.Message && e.Event.Name != nil:
		return Message, e.Event.Name.Text
	case catches && e.Trigger() == bpmn.Signal && e.Event.Name != nil:
		return Signal, e.Event.Name.Text
	case catches && e.Trigger() == bpmn.Conditional:
		return SetVariables, e.ID
	}
	return "", ""
}

func conditionVariables(e *bpmn.Element) []string {
	if condition := e.Event.Condition; condition != nil && condition.Expr != nil {
		if compiled, err := juel.Compile(condition.Expr.Text); err == nil {
			return slices.DeleteFunc(compiled.Names().Identifiers, func(name string) bool { return name == "execution" })
		}
	}
	return nil
}

func (t *trial) perform(ctx context.Context, step Step, instance string) error {
	vars := sendable(step.Vars)
	switch step.Action {
	case CompleteUserTask:
		tasks, err := t.client.UserTasks(ctx, engine.Filter{ProcessInstanceID: instance, ActivityID: step.Name})
		if err != nil || len(tasks) == 0 {
			return cmp.Or(err, fmt.Errorf("%s has no open task", step.Name))
		}
		return t.client.CompleteUserTask(ctx, tasks[0].ID, vars)
	case Message:
		_, err := t.client.SendMessage(ctx, engine.Message{Name: step.Name, ProcessInstanceID: instance, Variables: vars})
		return err
	case Signal:
		return t.client.SendSignal(ctx, step.Name, vars)
	default:
		return t.client.SetVariables(ctx, instance, vars)
	}
}
