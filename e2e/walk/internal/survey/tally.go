package survey

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/e2e/walk/internal/lockstep"
	"github.com/taskrig/taskrig/e2e/walk/internal/models"
)

// Tally sums up episodes.
type Tally struct {
	Episodes, Steps int
	Undefined       int // episodes in which the real engine differed from itself, and once did as the fake

	refused   int
	corrupted []string       // origins
	kinds     map[string]int // steps by kind
	findings  map[string]*Finding
	declined  map[string]int
	reached   map[[2]string]bool // by origin and element id
}

// Finding is the disagreements of one kind, and the shortest example.
type Finding struct {
	*lockstep.Disagreement
	Count      int
	Transcript *lockstep.Transcript // ends at the disagreement
	File       string
}

// NewTally returns an empty tally.
func NewTally() *Tally {
	return &Tally{kinds: map[string]int{}, findings: map[string]*Finding{}, declined: map[string]int{}, reached: map[[2]string]bool{}}
}

// Add counts an episode. file is where its transcript is kept, if anywhere.
func (t *Tally) Add(result *lockstep.Result, file string) {
	t.Episodes++
	t.Steps += result.Compared
	t.cover(result.Transcript)
	if result.Corrupted {
		t.corrupted = append(t.corrupted, result.Transcript.Origin)
	}
	for _, cause := range result.Declined {
		t.declined[lockstep.Gist(cause.Error(), 16)]++
	}
	for _, found := range result.Disagreements {
		finding := t.findings[found.Kind]
		if finding == nil {
			finding = &Finding{}
			t.findings[found.Kind] = finding
		}
		if finding.Count++; finding.Count == 1 || found.Frame < finding.Frame {
			finding.Disagreement, finding.Transcript, finding.File = found, result.Transcript.Through(found.Frame), file
		}
	}
}

func (t *Tally) cover(transcript *lockstep.Transcript) {
	for _, process := range models.Read(transcript.Models).Processes {
		for _, id := range process.Elements {
			key := [2]string{transcript.Origin, id}
			t.reached[key] = t.reached[key] || false
		}
	}
	for _, frame := range transcript.Frames {
		t.kinds[frame.Step.Kind]++
		if frame.Status >= 400 {
			t.refused++
		}
		if frame.Step.Path != "/history/activity-instance" {
			continue
		}
		for _, record := range frame.Answer {
			id, _ := lockstep.Fields(record)["activityId"].(string)
			key := [2]string{transcript.Origin, id}
			if _, isElement := t.reached[key]; isElement {
				t.reached[key] = true
			}
		}
	}
}

// Declined is the number of steps that the fake would not take.
func (t *Tally) Declined() (steps int) {
	for _, count := range t.declined {
		steps += count
	}
	return steps
}

// Findings lists the kinds of disagreement, the most frequent first.
func (t *Tally) Findings() []*Finding {
	return slices.SortedFunc(maps.Values(t.findings), func(a, b *Finding) int {
		return cmp.Or(b.Count-a.Count, strings.Compare(a.Kind, b.Kind))
	})
}

// Print writes the figures. verbose adds the steps by kind, and the elements that were not reached.
func (t *Tally) Print(w io.Writer, verbose bool) {
	missed := map[string][]string{}
	reached := 0
	for key, wasReached := range t.reached {
		if wasReached {
			reached++
		} else {
			missed[key[0]] = append(missed[key[0]], key[1])
		}
	}
	if verbose {
		for _, kind := range slices.Sorted(maps.Keys(t.kinds)) {
			fmt.Fprintf(w, "%7d %s\n", t.kinds[kind], kind)
		}
		for _, origin := range slices.Sorted(maps.Keys(missed)) {
			fmt.Fprintf(w, "not reached in %s: %s\n", origin, strings.Join(slices.Sorted(slices.Values(missed[origin])), " "))
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(t.declined)) {
		fmt.Fprintf(w, "declined by the fake %d times: %s\n", t.declined[reason], reason)
	}
	for _, origin := range t.corrupted {
		fmt.Fprintf(w, "the real engine corrupted an instance: %s\n", origin)
	}
	disagreements := 0
	for _, finding := range t.findings {
		disagreements += finding.Count
	}
	fmt.Fprintf(w, "%d episodes, %d steps (%d refused by the real engine), %d of %d elements reached, %d episodes with more than one real outcome\n",
		t.Episodes, t.Steps, t.refused, reached, len(t.reached), t.Undefined)
	fmt.Fprintf(w, "%d disagreements of %d kinds\n", disagreements, len(t.findings))
}

// Print writes what differed. withEpisode adds the models and the steps.
func (f *Finding) Print(w io.Writer, withEpisode bool) {
	fmt.Fprintf(w, "=== %d× %s\nin %s\n", f.Count, f.Kind, f.Transcript.Origin)
	frames := f.Transcript.Frames
	if withEpisode {
		for _, name := range slices.Sorted(maps.Keys(f.Transcript.Models)) {
			fmt.Fprintln(w, strings.TrimSpace(f.Transcript.Models[name]))
		}
	} else {
		frames = frames[len(frames)-1:]
	}
	for i, frame := range frames {
		fmt.Fprintf(w, "%3d. %s → %d\n", len(f.Transcript.Frames)-len(frames)+i+1, lockstep.Clip(frame.Step.String()), frame.Status)
	}
	fmt.Fprintln(w, f.Detail)
	if f.File != "" {
		fmt.Fprintf(w, "again: go run ./e2e/walk replay -v %s\n", f.File)
	}
	fmt.Fprintln(w)
}
