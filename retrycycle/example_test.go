package retrycycle_test

import (
	"flag"
	"fmt"
	"log"
	"time"

	"github.com/taskrig/taskrig/retrycycle"
)

func ExampleParse() {
	cycle, err := retrycycle.Parse("PT5M,PT30M,PT1H")
	if err != nil {
		log.Fatal(err)
	}
	var retries *int // nil before the first failure
	for range 4 {
		remaining, wait := cycle.Next(retries)
		fmt.Println(remaining, wait)
		retries = &remaining
	}
	// Output:
	// 3 5m0s
	// 2 30m0s
	// 1 1h0m0s
	// 0 0s
}

func ExampleParse_invalid() {
	_, err := retrycycle.Parse("R3/PT3D")
	fmt.Println(err)
	// Output: invalid retry cycle "R3/PT3D": days come before the T; write P3D
}

func ExampleCycle_flag() {
	var cycle retrycycle.Cycle
	flags := flag.NewFlagSet("worker", flag.ExitOnError)
	flags.Var(&cycle, "retry", "the retry cycle")
	_ = flags.Parse([]string{"-retry", "r5/pt10m"})
	fmt.Println(cycle)
	// Output: R5/PT10M
}

func ExampleLinear() {
	var policy retrycycle.Linear
	fmt.Println(policy.Next(nil))
	fmt.Println(policy.Next(new(5)))
	// Output:
	// 5 1m0s
	// 4 2m0s
}

func ExampleExponential() {
	policy := retrycycle.Exponential{Retries: 8, First: 10 * time.Second, Cap: time.Minute}
	fmt.Println(policy.Next(nil))
	fmt.Println(policy.Next(new(8)))
	fmt.Println(policy.Next(new(2)))
	// Output:
	// 8 10s
	// 7 20s
	// 1 1m0s
}

func ExampleFunc() {
	onceTomorrow := retrycycle.Func(func(retries *int) (int, time.Duration) {
		if retries == nil {
			return 1, 24 * time.Hour
		}
		return 0, 0
	})
	fmt.Println(onceTomorrow.Next(nil))
	// Output: 1 24h0m0s
}
