package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// rounds is how often each figure is measured. The median is reported.
const rounds = 5

func median(measure func() (float64, error)) (float64, error) {
	return medianBy(func(f float64) float64 { return f }, measure)
}

func medianBy[T any](key func(T) float64, measure func() (T, error)) (T, error) {
	results := make([]T, rounds)
	for i := range results {
		var err error
		if results[i], err = measure(); err != nil {
			return results[i], err
		}
	}
	slices.SortFunc(results, func(a, b T) int { return cmp.Compare(key(a), key(b)) })
	return results[rounds/2], nil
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

// goBenchmark is the median of one metric of a benchmark in a test binary.
func (b *bench) goBenchmark(dir, binary, pattern, unit string) (float64, error) {
	return median(func() (float64, error) {
		output, err := b.output(dir, binary, "-test.run=^$", "-test.bench="+pattern)
		if err != nil {
			return 0, err
		}
		return metric(output, unit)
	})
}
