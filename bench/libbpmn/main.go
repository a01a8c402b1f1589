// Libbpmn is the core's peer in the benchmark. Like ours it has a process to
// itself, since what else is in the heap sets the collector's pace.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"time"

	"github.com/nitram509/lib-bpmn-engine/pkg/bpmn_engine"
	"github.com/nitram509/lib-bpmn-engine/pkg/spec/BPMN20/process_instance"
)

func main() {
	n := flag.Int("n", 1000, "instances on each engine")
	oneCall := flag.Bool("one-call", false, "create and run in one call, where an external task would have to wait between")
	flag.Parse()
	run := byKey
	if *oneCall {
		run = inOneCall
	}
	var spent time.Duration
	total := 0
	for ; spent < time.Second; total += *n {
		took, err := runOnNewEngine(flag.Arg(0), *n, run)
		if err != nil {
			log.Fatal(err)
		}
		spent += took
	}
	fmt.Println(float64(total)/spent.Seconds(), "instances/s")
}

// A runner takes one instance from its start to its end.
type runner func(peer *bpmn_engine.BpmnEngineState, processKey int64) (*bpmn_engine.ProcessInstanceInfo, error)

// byKey finds the instance again before it runs, as ours is found by its task's id.
func byKey(peer *bpmn_engine.BpmnEngineState, processKey int64) (*bpmn_engine.ProcessInstanceInfo, error) {
	instance, err := peer.CreateInstance(processKey, nil)
	if err != nil {
		return nil, err
	}
	return peer.RunOrContinueInstance(instance.GetInstanceKey())
}

func inOneCall(peer *bpmn_engine.BpmnEngineState, processKey int64) (*bpmn_engine.ProcessInstanceInfo, error) {
	return peer.CreateAndRunInstance(processKey, nil)
}

func runOnNewEngine(model string, n int, run runner) (time.Duration, error) {
	peer := bpmn_engine.New("bench")
	process, err := peer.LoadFromFile(model)
	if err != nil {
		return 0, err
	}
	peer.AddTaskHandler("Work", func(job bpmn_engine.ActivatedJob) { job.Complete() })
	start := time.Now()
	for range n {
		instance, err := run(&peer, process.ProcessKey)
		if err != nil {
			return 0, err
		}
		if instance.GetState() != process_instance.COMPLETED {
			return 0, errors.New("the peer left an instance unfinished")
		}
	}
	return time.Since(start), nil
}
