package bridge

import (
	"errors"
	"time"
)

var errHeld = errors.New("another scenario holds the real engine and makes no requests: " +
	"a real engine serves one scenario at a time, so give each its own test, subtest or It")

// awaitTurn gives up only on a holder that has gone quiet, such as the
// caller's own earlier scenario, which cannot end while the caller waits.
func (e *Engine) awaitTurn() error {
	for {
		before := e.requests.Load()
		select {
		case e.turn <- struct{}{}:
			return nil
		case <-time.After(time.Minute):
			if e.requests.Load() == before {
				return errHeld
			}
		}
	}
}
