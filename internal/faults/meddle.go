package faults

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/taskrig/taskrig/internal/wire"
)

// The worker that steals a lock never reports, so the task comes back after StolenFor.
const (
	Thief     = "another-worker"
	StolenFor = 5 * time.Minute
)

// begin strikes with the faults that act as a handler starts, and returns
// ErrCrashed if the handler is not to run.
func (in *Injector) begin(d *Delivery) error {
	in.mu.Lock()
	d.begun = true
	in.mu.Unlock()
	for {
		f, struck := in.take(d, CrashBefore, Outage, Unauthorized, LockStolen, Cancelled, Suspended)
		if !struck {
			break
		}
		switch f.Kind {
		case CrashBefore:
			in.Crash(d)
		case Outage, Unauthorized:
			in.bar(f)
		case LockStolen:
			in.atomically(func() { in.stealLock(f, d) })
		case Cancelled:
			in.ask(f, d, http.MethodDelete, "/process-instance/"+d.Task.InstanceID+"?skipIoMappings=true", nil)
		case Suspended:
			in.atomically(func() { in.suspend(f, d, true) })
			go func() {
				if in.pause(in.ctx, f.Duration) == nil {
					in.atomically(func() { in.suspend(f, d, false) })
				}
			}()
		}
	}
	if in.forgotten(d) {
		return ErrCrashed
	}
	return nil
}

func (in *Injector) atomically(do func()) {
	in.meddling <- struct{}{}
	defer func() { <-in.meddling }()
	do()
}

// forward sends a worker's call, other than a fetch, so that it never meets a theft half done.
func (in *Injector) forward(call *wire.Call) (answer *wire.Answer, err error) {
	if !in.steals.Load() {
		return in.next.Send(call)
	}
	in.atomically(func() { answer, err = in.next.Send(call) })
	return answer, err
}

// stealLock suspends the instance meanwhile, or a parked poll would get the unlocked task first.
func (in *Injector) stealLock(f Fault, d *Delivery) {
	task := "/external-task/" + d.Task.ID
	in.suspend(f, d, true)
	in.ask(f, d, http.MethodPost, task+"/unlock", nil)
	in.ask(f, d, http.MethodPost, task+"/lock", map[string]any{"workerId": Thief, "lockDuration": StolenFor.Milliseconds()})
	in.suspend(f, d, false)
}

// suspend resumes an instance only when the last fault that holds it lets go.
func (in *Injector) suspend(f Fault, d *Delivery, suspended bool) {
	id := d.Task.InstanceID
	if suspended {
		in.suspensions[id]++
	} else if in.suspensions[id]--; in.suspensions[id] > 0 {
		return
	} else {
		delete(in.suspensions, id)
	}
	in.ask(f, d, http.MethodPut, "/process-instance/"+id+"/suspended", map[string]bool{"suspended": suspended})
}

// ask sends a fault's own request. That the task or instance has gone meanwhile is no error.
func (in *Injector) ask(f Fault, d *Delivery, method, path string, body any) {
	if err := in.send(d, method, path, body); err != nil && in.ctx.Err() == nil {
		in.mu.Lock()
		defer in.mu.Unlock()
		in.observer.Misfired(f, fmt.Errorf("%s %s: %w", method, path, err))
	}
}

func (in *Injector) send(d *Delivery, method, path string, body any) error {
	req, err := d.fetch.Beside(method, path, body)
	if err != nil {
		return err
	}
	answer, err := in.next.Send(&wire.Call{Request: req.WithContext(in.ctx)})
	if err != nil {
		return err
	}
	defer answer.Response.Body.Close()
	if answer.OK() || answer.Response.StatusCode == http.StatusNotFound {
		return nil
	}
	refusal, err := io.ReadAll(answer.Response.Body)
	return cmp.Or(err, fmt.Errorf("%s: %s", answer.Response.Status, refusal))
}
