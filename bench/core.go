package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/nitram509/lib-bpmn-engine/pkg/bpmn_engine"
	"github.com/nitram509/lib-bpmn-engine/pkg/spec/BPMN20/process_instance"
)

const corePackage = "../engine/fake/internal/core"

// core compares the fake's state machine with lib-bpmn-engine, which has no locks and no history.
func (b *bench) core() error {
	binary, err := b.build(corePackage, "test", "-c")
	if err != nil {
		return err
	}
	rates := map[int]float64{}
	for _, n := range []int{1000, 10_000, 100_000} {
		if rates[n], err = b.goBenchmark(corePackage, binary, fmt.Sprintf("^BenchmarkCore$/^n=%d$", n), "instances/s"); err != nil {
			return err
		}
		// The peer's cost grows with the square, so the largest size is set against our smallest.
		name, other := "taskrig at 1000", rates[1000]
		if n < 100_000 {
			name = "lib-bpmn-engine"
			if other, err = median(func() (float64, error) { return peerCoreRate(n) }); err != nil {
				return err
			}
		}
		printRow(fmt.Sprintf("The core, %d instances", n), fmt.Sprintf("%.0f/s", rates[n]), fmt.Sprintf("%s: %.0f/s", name, other), rates[n]/other)
	}
	return nil
}

// peerCoreRate runs n instances on each of as many new engines as fit a second.
func peerCoreRate(n int) (float64, error) {
	var spent time.Duration
	total := 0
	for ; spent < time.Second; total += n {
		peer := bpmn_engine.New("bench")
		process, err := peer.LoadFromBytes(oneTaskModel)
		if err != nil {
			return 0, err
		}
		peer.AddTaskHandler("Work", func(job bpmn_engine.ActivatedJob) { job.Complete() })
		start := time.Now()
		for range n {
			instance, err := peer.CreateAndRunInstance(process.ProcessKey, nil)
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
