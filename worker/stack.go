package worker

import (
	"context"
	"fmt"
	"runtime"
	"runtime/pprof"
	"strconv"
	"strings"
	"sync/atomic"
)

// Stacks here list functions and lines only. Those of the runtime also print
// arguments, which may be the values of variables.

// A callLabel marks a handler's goroutine and those that it starts, in the way
// that profiles read. That costs less than learning a goroutine's id.
type callLabel string

const callKey, topicKey = "taskrig.call", "taskrig.topic"

var calls atomic.Uint64

func newCallLabel() callLabel { return callLabel(strconv.FormatUint(calls.Add(1), 10)) }

func (l callLabel) do(ctx context.Context, topic string, f func(context.Context)) {
	pprof.Do(ctx, pprof.Labels(callKey, string(l), topicKey, topic), f)
}

// stacks returns where the marked goroutines are, the handler's own first.
func (l callLabel) stacks() string {
	var profile strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&profile, 1) // a Builder takes any write
	mark := fmt.Sprintf("%q:%q", callKey, string(l))
	var own, started string
	for record := range strings.SplitSeq(profile.String(), "\n\n") {
		switch {
		case !strings.Contains(record, mark):
		case strings.Contains(record, handlerBase):
			own = "handler:\n" + aboveWorker(framesOf(record))
		case len(started) < maxDetails:
			started += "\nstarted by the handler:\n" + framesOf(record)
		}
	}
	return own + started
}

// framesOf rewrites a profile's lines "#\taddress\tfunction+offset\tfile:line".
func framesOf(record string) string {
	var frames strings.Builder
	for line := range strings.SplitSeq(record, "\n") {
		if fields := strings.FieldsFunc(line, func(r rune) bool { return r == '\t' }); len(fields) == 4 {
			function, _, _ := strings.Cut(fields[2], "+0x")
			fmt.Fprintf(&frames, "%s\n\t%s\n", function, fields[3])
		}
	}
	return frames.String()
}

// panicStack returns the stack of the panic that its caller is recovering.
func panicStack() string {
	var counters [64]uintptr
	frames := runtime.CallersFrames(counters[:runtime.Callers(3, counters[:])])
	var stack strings.Builder
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		fmt.Fprintf(&stack, "%s\n\t%s:%d\n", frame.Function, frame.File, frame.Line)
	}
	return aboveWorker(stack.String())
}

// handlerBase is the function from which a handler's frames rise.
const handlerBase = "callLabel.do"

// aboveWorker cuts off the frames that led to the handler.
func aboveWorker(stack string) string {
	above, _, _ := strings.Cut(stack, handlerBase)
	return above[:strings.LastIndexByte(above, '\n')+1]
}
