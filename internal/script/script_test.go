package script_test

import (
	"errors"
	"testing"

	"github.com/taskrig/taskrig/internal/java/javatest"
	"github.com/taskrig/taskrig/internal/script"
)

func TestRun(t *testing.T) {
	scope := javatest.New(`{"n": 2}`)
	if got, err := script.Run("JUEL", "${n + 1}", scope); err != nil || got.Int() != 3 {
		t.Errorf("JUEL gave %v, %v", got, err)
	}
	for language, want := range map[string]error{"groovy": script.ErrNeedsJVM, "JavaScript": script.ErrNoJavaScript} {
		if _, err := script.Run(language, "n + 1", scope); !errors.Is(err, want) {
			t.Errorf("%s gave %v, want %v", language, err, want)
		}
	}
}
