package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nitram509/lib-bpmn-engine/pkg/bpmn_engine"
	"github.com/nitram509/lib-bpmn-engine/pkg/spec/BPMN20/process_instance"
)

const corePackage = "../engine/fake/internal/core"

// A peerRun takes one instance of lib-bpmn-engine from its start to its end.
type peerRun func(peer *bpmn_engine.BpmnEngineState, processKey int64) (*bpmn_engine.ProcessInstanceInfo, error)

// byKey finds the instance again before it runs, as ours is found by its task's id.
func byKey(peer *bpmn_engine.BpmnEngineState, processKey int64) (*bpmn_engine.ProcessInstanceInfo, error) {
	instance, err := peer.CreateInstance(processKey, nil)
	if err != nil {
		return nil, err
	}
	return peer.RunOrContinueInstance(instance.GetInstanceKey())
}

// inOneCall never waits, which an external task must. It shows the peer's ceiling.
func inOneCall(peer *bpmn_engine.BpmnEngineState, processKey int64) (*bpmn_engine.ProcessInstanceInfo, error) {
	return peer.CreateAndRunInstance(processKey, nil)
}

// core compares the fake's state machine with lib-bpmn-engine, which has no locks and no history.
func (b *bench) core() error {
	binary, err := b.build(corePackage, "test", "-c")
	if err != nil {
		return err
	}
	ours := map[int]float64{}
	for _, n := range []int{1000, 10_000, 100_000} {
		if ours[n], err = b.goBenchmark(slices.Max, corePackage, binary, fmt.Sprintf("^BenchmarkCore$/^n=%d$", n), "instances/s"); err != nil {
			return err
		}
	}
	row := func(n int, name string, other float64) {
		printRow(fmt.Sprintf("The core, %d instances", n), fmt.Sprintf("%.0f/s", ours[n]), fmt.Sprintf("%s: %.0f/s", name, other), ours[n]/other)
	}
	for _, way := range []struct {
		name string
		run  peerRun
	}{{"by key", byKey}, {"in one call", inOneCall}} {
		for _, n := range []int{1000, 10_000} {
			peer, err := best(slices.Max, func() (float64, error) { return peerCoreRate(n, way.run) })
			if err != nil {
				return err
			}
			row(n, "lib-bpmn-engine, "+way.name, peer)
		}
	}
	row(100_000, "taskrig at 1000", ours[1000])
	return nil
}

// peerCoreRate runs n instances on each of as many new engines as fit half a second.
func peerCoreRate(n int, run peerRun) (float64, error) {
	var spent time.Duration
	total := 0
	for ; spent < time.Second/2; total += n {
		peer := bpmn_engine.New("bench")
		process, err := peer.LoadFromBytes(oneTaskModel)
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
		spent += time.Since(start)
	}
	return float64(total) / spent.Seconds(), nil
}
