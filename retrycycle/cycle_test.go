package retrycycle_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/taskrig/taskrig/retrycycle"
)

const day = 24 * time.Hour

// waits lists the waits of a task that fails until its incident.
func waits(policy retrycycle.Policy) []time.Duration {
	var all []time.Duration
	for remaining, wait := policy.Next(nil); remaining > 0; remaining, wait = policy.Next(&remaining) {
		all = append(all, wait)
	}
	return all
}

func minutes(counts ...int) []time.Duration {
	var all []time.Duration
	for _, count := range counts {
		all = append(all, time.Duration(count)*time.Minute)
	}
	return all
}

func TestSchedules(t *testing.T) {
	parse := retrycycle.MustParse
	for _, c := range []struct {
		policy retrycycle.Policy
		want   []time.Duration
	}{
		{parse("R3/PT5M"), minutes(5, 5, 5)},
		{parse("PT10M"), minutes(10)},
		{parse("PT5M,PT30M,PT1H"), minutes(5, 30, 60)},
		{parse(" pt1m,\tpt2m\u00a0, PT1H30M\n"), minutes(1, 2, 90)},
		{parse("r2 / pt120s"), minutes(2, 2)},
		{parse("R1/P1DT2H3M4S"), []time.Duration{93784 * time.Second}},
		{parse("PT0S,PT1S"), []time.Duration{0, time.Second}},
		{parse("P106751D"), []time.Duration{106751 * day}},
		{parse("R0/PT2M"), nil},
		{parse("R0"), nil},
		{retrycycle.Cycle{}, minutes(5, 5, 5)},
		{retrycycle.None{}, nil},
		{retrycycle.Linear{}, minutes(1, 2, 3, 4, 5)},
		{retrycycle.Linear{Retries: 2, Step: math.MaxInt64}, []time.Duration{math.MaxInt64, math.MaxInt64}},
		{retrycycle.Exponential{}, minutes(1, 2, 4, 8, 16)},
		{retrycycle.Exponential{Retries: 4, Factor: 3, Cap: 10 * time.Minute}, minutes(1, 3, 9, 10)},
	} {
		if got := waits(c.policy); !slices.Equal(got, c.want) {
			t.Errorf("%#v waits %v, want %v", c.policy, got, c.want)
		}
	}
}

func TestRetriesSetByAnOperator(t *testing.T) {
	for _, c := range []struct {
		cycle              string
		fetched, remaining int
		wait               time.Duration
	}{
		{"PT5M,PT30M,PT1H", 9, 8, 5 * time.Minute},
		{"PT5M,PT30M,PT1H", 4, 3, 5 * time.Minute},
		{"PT5M,PT30M,PT1H", 2, 1, time.Hour},
		{"R0/PT2M", 3, 2, 2 * time.Minute},
		{"R3/PT5M", 1, 0, 0},
		{"R3/PT5M", 0, 0, 0},
		{"R3/PT5M", math.MinInt, 0, 0},
	} {
		remaining, wait := retrycycle.MustParse(c.cycle).Next(&c.fetched)
		if remaining != c.remaining || wait != c.wait {
			t.Errorf("%s after %d gives %d, %v; want %d, %v", c.cycle, c.fetched, remaining, wait, c.remaining, c.wait)
		}
	}
}

func TestInvalidCyclesSayHowToWriteThem(t *testing.T) {
	for text, want := range map[string]string{
		"":                              "it is empty",
		"R3/PT3D":                       "write P3D",
		"P":                             "lacks a length",
		"R3/P1DT":                       "lacks a length",
		"R3/P5M":                        "months",
		"P1Y":                           "years",
		"P2W":                           "P7D",
		"P5H":                           "write PT5H",
		"PT1.5H":                        "fractions",
		"PT-5M":                         "positive",
		"PT5":                           "unit",
		"PT5S5M":                        "in that order",
		"PT5X":                          "units D, H, M and S",
		"5m":                            "does not start with P",
		"PT5M,":                         "a wait is missing",
		"R3":                            "R3/PT5M",
		"R/PT5M":                        "number of retries",
		"R-1/PT5M":                      "number of retries",
		"R3/PT1M,PT5M":                  "one wait",
		"R2147483648/PT5M":              "too many retries",
		"P106752D":                      "too long",
		"P106751DT24H":                  "too long",
		"PT99999999999999999999S":       "too long",
		"${cycle}":                      "expressions",
		strings.Repeat("PT1M,", 10_000): "longer than",
	} {
		if _, err := retrycycle.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%.30q) = %v, want an error with %q", text, err, want)
		}
	}
}

func TestJitterStaysBelowTheCap(t *testing.T) {
	policy := retrycycle.Exponential{Retries: 2000, First: day, Jitter: 0.25, Random: rand.New(rand.NewPCG(1, 2)).Float64}
	got := waits(policy)
	if lowest, highest := slices.Min(got), slices.Max(got); lowest < 18*time.Hour || lowest > 19*time.Hour || highest > day {
		t.Errorf("waits range from %v to %v, want 18h to 24h", lowest, highest)
	}
}

func TestCycleInConfig(t *testing.T) {
	var config struct{ Retry retrycycle.Cycle }
	if err := json.Unmarshal([]byte(`{"Retry":"r2 / pt1m"}`), &config); err != nil {
		t.Fatal(err)
	}
	if json.Unmarshal([]byte(`{"Retry":"P"}`), &config) == nil {
		t.Error("an invalid cycle was accepted")
	}
	if got, _ := json.Marshal(config); string(got) != `{"Retry":"R2/PT1M"}` {
		t.Errorf("got %s", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("R3/P1DT2H3M4S")
	f.Add("pt1m, PT2H")
	f.Fuzz(func(t *testing.T, text string) {
		cycle, err := retrycycle.Parse(text)
		if err != nil {
			return
		}
		remaining, wait := cycle.Next(nil)
		again, waitAgain := retrycycle.MustParse(cycle.String()).Next(nil)
		if remaining < 0 || wait < 0 || again != remaining || waitAgain != wait {
			t.Errorf("%q gives %d, %v, and as %q gives %d, %v", text, remaining, wait, cycle, again, waitAgain)
		}
	})
}
