package matrix_test

import (
	"fmt"

	"github.com/taskrig/taskrig/scenarios/internal/matrix"
)

func ExampleMatrix() {
	var m matrix.Matrix
	for _, task := range []string{"Reserve", "Charge", "Ship"} {
		m.Add(matrix.Cell{Task: task, Fault: "crash-after", Ending: "completed", Repeats: 1, Repeated: "the handler"})
		m.Add(matrix.Cell{Task: task, Fault: "crash-after", Lasting: true, Ending: "incident"})
	}
	m.Add(matrix.Cell{Task: "Charge", Fault: "bpmn-error:declined", Ending: "VANISHED"})
	fmt.Printf("Endings:\n%v", &m)
	// Output:
	// Endings:
	//              Reserve
	//              Ship
	//              passing       lasting
	// crash-after  completed +1  incident
	//
	//                      Charge
	//                      passing       lasting
	// crash-after          completed +1  incident
	// bpmn-error:declined  VANISHED
	//
	// +n: a side effect happened n more times than it should, so it needs to be idempotent:
	//   Reserve,
	//   Charge,
	//   Ship: the handler, under crash-after
}
