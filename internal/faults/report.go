package faults

import (
	"fmt"
	"net/http"

	"github.com/taskrig/taskrig/internal/wire"
)

// reportKinds strike a report, and with a For also each resending of it.
var reportKinds = []Kind{RequestLost, ResponseLost, Conflict}

const conflictBody = `{"type":"OptimisticLockingException","message":"ENGINE-03005 Execution of 'UPDATE ExecutionEntity[%s]' failed. ` +
	`Entity was updated by another transaction concurrently.","code":1}`

func (in *Injector) report(call *wire.Call, d *Delivery) (*wire.Answer, error) {
	in.noteReport(call, d)
	if call.Hook == nil {
		var err error
		if call, err = in.catchUp(call, d); err != nil {
			return nil, err
		}
	}
	if _, struck := in.take(d, CrashAfter); struck {
		in.Crash(d)
	}
	if in.forgotten(d) {
		in.release(d)
		return call.Answer(http.StatusNoContent, ""), nil
	}
	if kind := in.barred(); kind != "" {
		return turnAway(call, kind)
	}
	f, _ := in.take(d, reportKinds...)
	switch f.Kind {
	case RequestLost:
		return nil, errReset
	case Conflict:
		return call.Answer(http.StatusInternalServerError, fmt.Sprintf(conflictBody, d.Task.ExecutionID)), nil
	}
	answer, err := in.forward(call)
	if f.Kind == ResponseLost {
		return nil, errReset
	}
	if err == nil && answer.Response.StatusCode < http.StatusInternalServerError {
		in.release(d)
	}
	return answer, err
}

func (in *Injector) noteReport(call *wire.Call, d *Delivery) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if call.Hook == nil && call.Op == wire.Complete && !d.reported {
		in.observer.Worked(d.Task)
	}
	d.reported = true
}

// catchUp stands in, on the wire, for the handler faults of a foreign worker
// that reached no fault point. It returns the call to send in place of the report.
func (in *Injector) catchUp(call *wire.Call, d *Delivery) (*wire.Call, error) {
	ctx := call.Request.Context()
	if f, struck := in.take(d, Slow); struck {
		if err := in.pause(ctx, f.Duration); err != nil {
			return nil, err
		}
	}
	switch f, _ := in.take(d, Panic, Hang, BPMNError); f.Kind {
	case Panic:
		in.Crash(d)
	case Hang:
		in.mu.Lock()
		d.dead = true
		in.mu.Unlock()
	case BPMNError:
		req, err := call.Beside(http.MethodPost, "/external-task/"+d.Task.ID+"/bpmnError",
			map[string]string{"workerId": call.WorkerID, "errorCode": f.Code, "errorMessage": Message})
		if err != nil {
			return nil, err
		}
		return wire.Read(req.WithContext(ctx), nil)
	}
	return call, nil
}
