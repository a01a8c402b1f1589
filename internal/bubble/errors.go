package bubble

import (
	"errors"
	"fmt"
	"runtime/debug"
)

var (
	ErrClosed   = errors.New("the scenario has ended")
	ErrGoexit   = errors.New("runtime.Goexit was called, as t.Fatal and t.FailNow do")
	ErrReturned = errors.New("the handler that this context was given to has returned")
	ErrLeak     = errors.New("goroutines were left blocked")
)

// A Panic is a panic carried across the bubble's wall.
type Panic struct {
	Value any
	Stack []byte
}

func (p *Panic) Error() string { return fmt.Sprintf("panic: %v\n\n%s", p.Value, p.Stack) }

func protect(f func()) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &Panic{Value: value, Stack: debug.Stack()}
		}
	}()
	f()
	return nil
}
