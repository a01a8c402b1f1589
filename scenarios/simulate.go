package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/taskrig/taskrig/internal/faults"
	"github.com/taskrig/taskrig/internal/timeline"
	"github.com/taskrig/taskrig/scenarios/internal/rerun"
	"github.com/taskrig/taskrig/scenarios/internal/shrink"
)

// seedVariable names the one run of a simulation to replay.
const seedVariable = "TASKRIG_SEED"

// A Simulation says how much [Simulate] does. Zero fields take their defaults.
type Simulation struct {
	Runs      int           // 100
	Seed      uint64        // of the first run, 1; each later run takes the next
	Instances int           // happy paths in each run, 10
	Span      time.Duration // over which they begin, three days
	Faults    int           // the most in one run, as many as Instances
}

// A Summary is what happened in all the runs of a simulation.
type Summary struct {
	Runs    int
	Faults  map[string]int // strikes, by kind
	Endings map[string]int // of external tasks, as in [Case]
	Digest  uint64         // of every strike and ending, in order: equal seeds give equal digests
}

// Simulate runs many instances side by side under seeded random faults, and
// fails on what a [Sweep] fails on. It stops at the first run that fails,
// shrinks it to the fewest faults, and gives the command that replays it.
//
// For each run, setup wires workers, as many as it likes, to fresh test doubles,
// and returns the happy path. That is called once for each instance, with its
// number from 0. Happy paths take turns, so that one's Advance is not another's
// wait. Each step waits until the workers are through with that path's tasks;
// a step or a matcher of this package that a fault has put out of reach ends
// the path quietly. Other assertions belong in an invariant of the setup.
//
// The seed also decides the order of requests and handlers within an instant,
// so handlers run one at a time and must not wait for each other.
func Simulate(t T, sim Simulation, setup func(s *Scenario) (happyPath func(n int)), options ...Option) Summary {
	t.Helper()
	sim, err := sim.settled(os.Getenv(seedVariable))
	if err != nil {
		t.Fatalf("%v", err)
	}
	m := &simulator{Simulation: sim, t: t, config: configure(options), origin: here(), setup: setup}
	m.survey = takeSurvey(t, m.config, m.origin, 1, m.body(1))
	summary := Summary{Faults: map[string]int{}, Endings: map[string]int{}}
	for seed := m.Seed; summary.Runs < m.Runs; seed++ {
		plan := m.plan(seed)
		if found := m.play(seed, plan, summary.add); found != "" {
			t.Errorf("%s", m.shrunk(seed, plan, found))
			return summary
		}
	}
	t.Logf("All %d runs of the simulation end well.\nFaults: %v\nEndings: %v", summary.Runs, tally(summary.Faults), tally(summary.Endings))
	return summary
}

func tally(counts map[string]int) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprint(name, " ", counts[name]))
	}
	return strings.Join(parts, ", ")
}

func (sim Simulation) settled(replay string) (Simulation, error) {
	if sim.Runs < 0 || sim.Instances < 0 || sim.Span < 0 || sim.Faults < 0 {
		return sim, fmt.Errorf("no field of a Simulation may be negative: %+v", sim)
	}
	sim.Runs, sim.Seed, sim.Instances = cmp.Or(sim.Runs, 100), cmp.Or(sim.Seed, 1), cmp.Or(sim.Instances, 10)
	sim.Span, sim.Faults = cmp.Or(sim.Span, 72*time.Hour), cmp.Or(sim.Faults, sim.Instances)
	if replay == "" {
		return sim, nil
	}
	seed, err := strconv.ParseUint(replay, 10, 64)
	if err != nil || seed == 0 {
		return sim, fmt.Errorf("%s is %q; set it to a whole number above 0", seedVariable, replay)
	}
	sim.Seed, sim.Runs = seed, 1
	return sim, nil
}

type simulator struct {
	Simulation
	t      T
	config *config
	origin origin
	setup  func(*Scenario) func(int)
	survey *survey
}

// Each use of a seed has a stream of its own, so that shrinking one disturbs no other.
const (
	arrivalStream = iota + 2
	faultStream
)

func (m *simulator) body(seed uint64) func(*Scenario) {
	return func(s *Scenario) {
		happyPath := m.setup(s)
		if happyPath == nil {
			s.t.Fatalf("the setup of a simulation must return the happy path")
		}
		random := rand.New(rand.NewPCG(seed, arrivalStream))
		journeys := make([]*journey, m.Instances)
		var offset time.Duration
		for n := range journeys {
			if n == 0 || random.IntN(3) == 0 { // most arrive in bursts, so that they meet
				offset = time.Duration(random.Int64N(int64(m.Span))).Truncate(time.Second)
			}
			journeys[n] = s.trial.newJourney(s.Now().Add(offset), func() { happyPath(n) })
			defer journeys[n].stop()
		}
		s.startCrew()
		s.trial.outlast(journeys)
	}
}

// plan aims each fault at one task, which keeps its aim when others are taken away.
func (m *simulator) plan(seed uint64) []faults.Fault {
	random := rand.New(rand.NewPCG(seed, faultStream))
	vary := func(d time.Duration) time.Duration {
		if random.IntN(20) == 0 { // now and then, far longer than in a sweep
			d *= 10
		}
		return (d/2 + time.Duration(random.Int64N(int64(d)+1))).Truncate(time.Millisecond)
	}
	plan := make([]faults.Fault, 1+random.IntN(m.Faults))
	for i := range plan {
		f := m.survey.probes[random.IntN(len(m.survey.probes))].Fault
		at := slices.IndexFunc(m.survey.tasks, func(t surveyed) bool { return t.target == f.Target })
		f.Task, f.Nth = 1+random.IntN(m.survey.tasks[at].count), 1
		if i > 0 && random.IntN(3) == 0 { // pile up on a task that is in trouble already
			if other := plan[random.IntN(i)]; other.Target == f.Target {
				f.Task, f.Nth = other.Task, other.Nth+random.IntN(2)
			}
		}
		f.Duration, f.For = vary(f.Duration), vary(f.For)
		plan[i] = f
	}
	return plan
}

// play runs a plan, and returns the damage that it does, if any.
func (m *simulator) play(seed uint64, plan []faults.Fault, review func(*trial)) (found damage) {
	m.t.Helper()
	tr := &trial{survey: m.survey, faults: plan, seed: seed, rerun: func() string { return m.command(seed) }}
	tr.run(m.t, m.config, m.origin, m.body(seed), func() {
		if len(tr.findings) > 0 {
			found = tr.findings[0].damage
		}
		review(tr)
	})
	return found
}

func (m *simulator) command(seed uint64) string {
	return rerun.Command(m.t, seedVariable, strconv.FormatUint(seed, 10))
}

// shrunk tells of a failing run, cut down to the fewest faults that do the same damage.
func (m *simulator) shrunk(seed uint64, plan []faults.Fault, found damage) string {
	fewest := shrink.Fewest(plan, func(some []faults.Fault) bool { return m.play(seed, some, func(*trial) {}) == found })
	var b strings.Builder
	fmt.Fprintf(&b, "%s: the simulation fails with seed %d. Of its %d faults, %d will do:\n\n", found, seed, len(plan), len(fewest))
	for _, f := range fewest {
		fmt.Fprintf(&b, "\t%v\n", f)
	}
	m.play(seed, fewest, func(tr *trial) {
		if len(tr.findings) == 0 {
			b.WriteString("\nA replay did not fail, so the setup or a handler depends on more than the seed.")
			return
		}
		b.WriteString("\nThen " + tr.explain())
		if err := tr.s.addToReport(fmt.Sprintf("%s, seed %d", m.t.Name(), seed), errors.New(b.String()), nil); err != nil {
			b.WriteString("\n" + err.Error())
		}
	})
	return b.String() + "\n\nReplay this run:\n\n\t" + m.command(seed)
}

func (s *Summary) add(tr *trial) {
	digest := fnv.New64a()
	fmt.Fprintln(digest, s.Digest, tr.s.Now().UnixNano())
	for _, strike := range tr.s.log.Strikes() {
		s.Faults[string(strike.Fault.Kind)]++
		fmt.Fprintln(digest, strike.Fault.Kind, strike.TaskID, int64(strike.At))
	}
	for _, task := range tr.s.log.Tasks(func(*timeline.Task) bool { return true }) {
		ending := tr.ending(task)
		s.Endings[ending]++
		fmt.Fprintln(digest, task.ID, ending, task.Deliveries, len(task.Waits))
	}
	s.Runs, s.Digest = s.Runs+1, digest.Sum64()
}
