package shrink_test

import (
	"slices"
	"testing"

	"github.com/taskrig/taskrig/scenarios/internal/shrink"
)

func TestFewest(t *testing.T) {
	items := []int{1, 2, 3, 4, 5, 6}
	for _, causes := range [][][]int{ // any one of these fails; the first is the smallest
		{{4}},
		{{6}, {1, 2}},
		{{2, 5}},
		{{5, 6}, {1, 2, 3}},
		{{1, 3, 4, 6}},
	} {
		got := shrink.Fewest(items, func(some []int) bool {
			return slices.ContainsFunc(causes, func(cause []int) bool {
				return !slices.ContainsFunc(cause, func(item int) bool { return !slices.Contains(some, item) })
			})
		})
		if !slices.Equal(got, causes[0]) {
			t.Errorf("%v shrank to %v", causes, got)
		}
	}
}
