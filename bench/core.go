package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

const corePackage = "../engine/fake/internal/core"

// core compares the fake's state machine with lib-bpmn-engine, which has no locks and no history.
func (b *bench) core() error {
	ourBinary, err := b.build(corePackage, "test", "-c")
	if err != nil {
		return err
	}
	peerBinary, err := b.build("libbpmn", "build")
	if err != nil {
		return err
	}
	// The peer keeps a flow's id for each instance that has ended, and compares every later one
	// with them all. That is quicker if they differ in length, as the Modeler's ids do not.
	handNamed := filepath.Join(b.scratch, "hand-named.bpmn")
	if err := os.WriteFile(handNamed, bytes.ReplaceAll(oneTaskModel, []byte("Flow_1p7c2ma"), []byte("ToEnd")), 0o600); err != nil {
		return err
	}
	ours := func(n int) measure {
		return b.goBenchmark(corePackage, ourBinary, fmt.Sprintf("^BenchmarkCore$/^n=%d$", n), "instances/s")
	}
	peer := func(n int, args ...string) measure {
		return b.printed("instances/s", ".", peerBinary, append([]string{fmt.Sprint("-n=", n)}, args...)...)
	}
	for _, n := range []int{1000, 10_000} {
		rates, err := inTurns(slices.Max, ours(n), peer(n, "one-task.bpmn"), peer(n, "-one-call", "one-task.bpmn"),
			peer(n, handNamed), peer(n, "-one-call", handNamed))
		if err != nil {
			return err
		}
		for i, way := range []string{"", ", in one call", ", flows named by hand", ", flows named by hand, in one call"} {
			printRates(fmt.Sprintf("The core, %d instances", n), rates[0], "lib-bpmn-engine"+way, rates[i+1])
		}
	}
	rates, err := inTurns(slices.Max, ours(100_000), ours(1000), ours(10_000))
	if err != nil {
		return err
	}
	printRates("The core, 100000 instances", rates[0], "taskrig at 1000", rates[1])
	printRates("The core, 100000 instances", rates[0], "taskrig at 10000", rates[2])
	return nil
}
