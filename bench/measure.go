package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// rounds is how often each figure is measured. Its best counts, ours and the
// peers' alike, since a busy machine can only make one worse.
const rounds = 7

// best picks one of the rounds' results: slices.Min of times, slices.Max of rates.
func best(pick func([]float64) float64, measure func() (float64, error)) (float64, error) {
	results := make([]float64, rounds)
	for i := range results {
		var err error
		if results[i], err = measure(); err != nil {
			return 0, err
		}
	}
	return pick(results), nil
}

// metric reads the number that stands before unit, as in Go's benchmark output.
func metric(output, unit string) (float64, error) {
	fields := strings.Fields(output)
	i := slices.Index(fields, unit)
	if i < 1 {
		return 0, fmt.Errorf("no %s in:\n%s", unit, output)
	}
	return strconv.ParseFloat(fields[i-1], 64)
}

// goBenchmark is the best of one metric of a benchmark in a test binary.
func (b *bench) goBenchmark(pick func([]float64) float64, dir, binary, pattern, unit string) (float64, error) {
	return best(pick, func() (float64, error) {
		output, err := b.output(dir, binary, "-test.run=^$", "-test.bench="+pattern)
		if err != nil {
			return 0, err
		}
		return metric(output, unit)
	})
}
