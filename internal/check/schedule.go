package check

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/retrycycle"
)

// schedule follows a cycle from the first failure to the incident.
func schedule(cycle retrycycle.Cycle, source string) Retries {
	r := Retries{Cycle: cycle.String(), Source: source}
	count, first := cycle.Next(nil)
	r.Count = count
	waits := []string{inWords(first.Seconds())}
	r.IncidentAfterSeconds = float64(count) * first.Seconds()
	if strings.Contains(r.Cycle, ",") { // any other cycle has one wait, for up to two billion retries
		waits, r.IncidentAfterSeconds = nil, 0
		for left, wait := count, first; left > 0; left, wait = cycle.Next(&left) {
			waits = append(waits, inWords(wait.Seconds()))
			r.IncidentAfterSeconds += wait.Seconds()
		}
	}

	r.Schedule, r.IncidentAfter = counted(count, "retry", "retries"), "at the first failure"
	switch {
	case count == 0:
		r.Schedule = "no retries"
		return r
	case r.IncidentAfterSeconds == 0:
		r.Schedule += ", at once"
		r.IncidentAfter = "at once, when the last retry fails"
		return r
	case count > 1 && len(slices.Compact(slices.Clone(waits))) == 1:
		r.Schedule += ", " + waits[0] + " apart"
	default:
		r.Schedule += ", after " + strings.Join(waits, ", then ")
	}
	r.IncidentAfter = inWords(r.IncidentAfterSeconds) + " after the first failure"
	return r
}

// inWords writes a number of seconds as in "1 hour 30 minutes".
func inWords(seconds float64) string {
	units := [...]struct {
		name    string
		seconds float64
	}{{"day", 86400}, {"hour", 3600}, {"minute", 60}, {"second", 1}}
	var parts []string
	for _, unit := range units {
		if n := math.Floor(seconds / unit.seconds); n > 0 {
			parts = append(parts, counted(int(n), unit.name, unit.name+"s"))
			seconds -= n * unit.seconds
		}
	}
	if parts == nil {
		return "0 seconds"
	}
	return strings.Join(parts, " ")
}

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}

// listed writes names as in "a, b and c".
func listed(names []string) string {
	last := len(names) - 1
	if last < 1 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}
