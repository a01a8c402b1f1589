package faults

import (
	"context"
	"net"
	"net/http"
	"os"
	"syscall"
	"time"

	"github.com/taskrig/taskrig/internal/wire"
)

var (
	errRefused = &net.OpError{Op: "dial", Net: "tcp", Err: os.NewSyscallError("connect", syscall.ECONNREFUSED)}
	errReset   = &net.OpError{Op: "read", Net: "tcp", Err: os.NewSyscallError("read", syscall.ECONNRESET)}
	errTimeout = &net.OpError{Op: "read", Net: "tcp", Err: os.ErrDeadlineExceeded}
)

func (in *Injector) fetch(call *wire.Call) (*wire.Answer, error) {
	ctx := call.Request.Context()
	answer, err := in.poll(call)
	if err != nil || len(answer.Tasks) == 0 {
		return answer, err
	}
	deliveries := in.hold(call, answer.Tasks)
	for _, d := range deliveries {
		if _, struck := in.take(d, SilentPoll); struck {
			in.releaseAll(deliveries)
			return nil, in.pause(ctx, 0)
		}
	}
	if call.Hook != nil {
		return answer, nil
	}
	// The start of a foreign worker's handler cannot be seen, so this stands for it.
	for _, d := range deliveries {
		if in.begin(d) != nil {
			in.releaseAll(deliveries)
			return call.Answer(http.StatusOK, "[]"), nil
		}
	}
	return answer, nil
}

func (in *Injector) releaseAll(deliveries []*Delivery) {
	for _, d := range deliveries {
		in.release(d)
	}
}

// poll sends a fetch so that an outage can cut it off while it is parked.
func (in *Injector) poll(call *wire.Call) (*wire.Answer, error) {
	if kind := in.barred(); kind != "" {
		return turnAway(call, kind)
	}
	ctx, cancel := context.WithCancel(call.Request.Context())
	defer cancel()
	call.Request = call.Request.WithContext(ctx)
	in.mu.Lock()
	in.polls[call] = cancel
	in.mu.Unlock()

	answer, err := in.next.Send(call)

	in.mu.Lock()
	delete(in.polls, call)
	in.mu.Unlock()
	if kind := in.barred(); kind != "" && err != nil {
		return turnAway(call, kind)
	}
	return answer, err
}

// bar shuts every worker out of the engine for the fault's duration.
func (in *Injector) bar(f Fault) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if lifted := time.Now().Add(f.Duration); in.barrier == "" || lifted.After(in.lifted) {
		in.barrier, in.lifted = f.Kind, lifted
	}
	for _, cancel := range in.polls {
		cancel()
	}
}

// barred returns the kind of fault that shuts workers out just now, if any.
func (in *Injector) barred() Kind {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.barrier != "" && !time.Now().Before(in.lifted) {
		in.barrier = ""
	}
	return in.barrier
}

func turnAway(call *wire.Call, kind Kind) (*wire.Answer, error) {
	if kind == Unauthorized {
		return call.Answer(http.StatusUnauthorized, ""), nil
	}
	return nil, errRefused
}
