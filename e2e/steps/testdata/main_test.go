package scenarios_test

import (
	"testing"

	"github.com/taskrig/taskrig/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }
