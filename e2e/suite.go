package e2e

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/taskrig/taskrig/e2e/internal/bridge"
	"github.com/taskrig/taskrig/internal/backend"
)

const (
	engineVariable = "TASKRIG_ENGINE"
	imageVariable  = "TASKRIG_IMAGE"
)

func init() {
	switch img, err := ChosenImage(); {
	case err != nil:
		Use(&Engine{connect: func() (*bridge.Engine, error) { return nil, err }})
	case img != "":
		Use(InContainer(img))
	}
}

// ChosenImage returns the image that TASKRIG_ENGINE and TASKRIG_IMAGE ask for,
// or "" if they leave scenarios on the fake.
func ChosenImage() (string, error) {
	switch name := os.Getenv(engineVariable); strings.ToLower(strings.TrimSpace(name)) {
	case "", "fake":
		return "", nil
	case "camunda":
		return cmp.Or(os.Getenv(imageVariable), CamundaImage), nil
	case "operaton":
		return cmp.Or(os.Getenv(imageVariable), OperatonImage), nil
	default:
		return "", fmt.Errorf("%s is %q; set it to camunda, operaton or fake", engineVariable, name)
	}
}

// Use runs all later scenarios on e, whatever the environment says. Nil is the fake.
func Use(e *Engine) {
	if e == nil {
		backend.SetDefault(nil) // as an interface, e would not be nil
		return
	}
	backend.SetDefault(e)
}

// Main runs a suite and then removes its container. Call it from TestMain.
// Without it, that is left to the reaper of testcontainers.
func Main(m *testing.M) {
	m.Run() // its status becomes the binary's when TestMain returns
	if e, ok := backend.Default().(*Engine); ok {
		if err := e.Close(); err != nil {
			fmt.Fprintln(os.Stderr, "taskrig: remove the engine's container:", err)
		}
	}
}
