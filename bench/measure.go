package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// rounds is how often each figure is measured. Its best counts, ours and the
// peers' alike, since a busy machine can only make one worse.
const rounds = 9

// A measure takes one round's figure.
type measure func() (float64, error)

// best picks one of the rounds' results: slices.Min of times, slices.Max of rates.
func best(pick func([]float64) float64, m measure) (float64, error) {
	figures, err := inTurns(pick, m)
	if err != nil {
		return 0, err
	}
	return figures[0], nil
}

// inTurns is best for figures that are to be compared. They take turns, so that all meet the same machine.
func inTurns(pick func([]float64) float64, measures ...measure) ([]float64, error) {
	results := make([][rounds]float64, len(measures))
	for round := range rounds {
		for i, m := range measures {
			var err error
			if results[i][round], err = m(); err != nil {
				return nil, err
			}
		}
	}
	figures := make([]float64, len(measures))
	for i := range results {
		figures[i] = pick(results[i][:])
	}
	return figures, nil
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

// printed measures the figure that a command prints before unit.
func (b *bench) printed(unit, dir, name string, args ...string) measure {
	return func() (float64, error) {
		output, err := b.output(dir, name, args...)
		if err != nil {
			return 0, err
		}
		return metric(output, unit)
	}
}

// goBenchmark measures one metric of a benchmark in a test binary.
func (b *bench) goBenchmark(dir, binary, pattern, unit string) measure {
	return b.printed(unit, dir, binary, "-test.run=^$", "-test.bench="+pattern)
}
