package faults

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// Message is the text of every injected error and panic.
const Message = "injected fault"

// errInjected is the error of a HandlerError, and within that of a DependencyError.
var errInjected = errors.New(Message)

// dependencyPatience is how long a DependencyTimeout takes, unless the caller gives up sooner.
const dependencyPatience = 30 * time.Second

// hangOver is how long a Hang outlives its context: long enough to be abandoned.
const hangOver = 30 * time.Second

// Handle runs a hooked worker's handler under the delivery's faults. The
// caller acts out a Panic or a BPMNError: run is given that fault, or the zero one.
func (in *Injector) Handle(ctx context.Context, d *Delivery, run func(context.Context, Fault) error) error {
	if err := in.begin(d); err != nil {
		return err
	}
	if f, struck := in.take(d, Slow); struck {
		if err := in.pause(ctx, f.Duration); err != nil {
			return err
		}
	}
	f, _ := in.take(d, HandlerError, Hang, Panic, BPMNError)
	switch f.Kind {
	case HandlerError:
		return errInjected
	case Hang:
		_ = in.pause(ctx, 0)
		return cmp.Or(in.pause(in.ctx, hangOver), errInjected)
	}
	if err := run(ctx, f); err != nil {
		return err
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	in.observer.Worked(d.Task)
	return nil
}

// Suspects returns the deliveries that a foreign worker may be handling just
// now, the likeliest first: the earliest of the latest fetch.
func (in *Injector) Suspects() []*Delivery {
	in.mu.Lock()
	defer in.mu.Unlock()
	var open []*Delivery
	for _, d := range in.held {
		if d.fetch.Hook == nil && !d.reported {
			open = append(open, d)
		}
	}
	slices.SortFunc(open, func(a, b *Delivery) int { return cmp.Or(b.batch-a.batch, a.place-b.place) })
	return open
}

// Reach says that d's handler is about to call a dependency, and returns the
// fault that strikes, with the error that the call is to give.
//
// The fault points of a foreign worker are also where its handler faults
// strike. The caller acts out a Panic.
func (in *Injector) Reach(ctx context.Context, d *Delivery, point string) (Kind, error) {
	if in.forgotten(d) {
		return CrashBefore, ErrCrashed
	}
	if f, struck := in.take(d, Slow); struck {
		if err := in.pause(ctx, f.Duration); err != nil {
			return Slow, err
		}
	}
	f, struck := in.take(d, HandlerError, Hang, Panic)
	if !struck {
		f = in.takeAt(d, point)
	}
	switch f.Kind {
	case "":
		return "", nil
	case Hang:
		return Hang, in.pause(ctx, 0)
	case DependencyTimeout:
		return f.Kind, cmp.Or(in.pause(ctx, dependencyPatience), error(errTimeout))
	case DependencyReset:
		return f.Kind, errReset
	}
	return f.Kind, fmt.Errorf("%s is unavailable: %w", point, errInjected)
}

func (in *Injector) takeAt(d *Delivery, point string) (struck Fault) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, a := range in.armed {
		if a.Point == point && a.covers(d.Task) && a.due() && struck.Kind == "" {
			in.strike(a, d.Task)
			struck = a.Fault
		}
	}
	return struck
}
