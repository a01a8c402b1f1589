// Package steps chooses a walk's next request, valid or not, from what the real engine holds.
package steps

import (
	"iter"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	"github.com/taskrig/taskrig/e2e/walk/internal/lockstep"
	"github.com/taskrig/taskrig/e2e/walk/internal/models"
)

// Mix says what an episode is about, in percent of its steps. The rest move its instances on.
type Mix struct {
	Meddling int // operators' interventions, and requests that are wrong on purpose
	Queries  int
}

type (
	step   = lockstep.Step
	object = map[string]any
)

// A move returns a step, or nil if the state offers it nothing to act on.
type move struct {
	weight int
	choose func(*chooser) *step
}

var progress = []move{
	{6, (*chooser).start},
	{30, (*chooser).fetchAvailable},
	{40, (*chooser).complete},
	{5, (*chooser).failure},
	{7, (*chooser).bpmnError},
	{30, (*chooser).completeTask},
	{25, (*chooser).executeJob},
	{12, (*chooser).message},
	{8, (*chooser).signal},
	{3, (*chooser).moveClock},
	{4, (*chooser).putVariable},
}

var meddling = []move{
	{10, (*chooser).fetch},
	{25, (*chooser).misuseExternalTask},
	{6, (*chooser).lock},
	{5, (*chooser).extendLock},
	{3, (*chooser).unlock},
	{6, (*chooser).setRetries},
	{2, (*chooser).setPriority},
	{6, (*chooser).failure},
	{8, (*chooser).moveClock},
	{5, (*chooser).suspend},
	{3, (*chooser).deleteInstance},
	{14, (*chooser).editVariables},
	{6, (*chooser).startInTheMiddle},
	{3, (*chooser).startOddly},
	{8, (*chooser).oddMessage},
	{3, (*chooser).oddSignal},
	{8, (*chooser).handleTask},
	{5, (*chooser).handleJob},
	{3, (*chooser).redeploy},
	{1, (*chooser).deleteDeployment},
}

var reading = []move{
	{3, (*chooser).query},
	{1, (*chooser).get},
}

// crowded is the number of records in one view at which an episode ends early.
const crowded = 250

type chooser struct {
	*rand.Rand
	*models.Vocabulary
	files []string
	now   time.Time
	odd   int // the percentage of arguments that are strange
	views map[string][]object
	seen  map[string][]object // all that each view ever listed, by first appearance
	known map[any]bool
}

// Script returns an episode: a deployment, length steps, and a reading of the history.
func Script(r *rand.Rand, vocabulary *models.Vocabulary, mix Mix, length int) lockstep.Script {
	return func(recorder *lockstep.Recorder) iter.Seq[step] {
		c := &chooser{
			Rand: r, Vocabulary: vocabulary, now: lockstep.Epoch, odd: mix.Meddling / 3,
			files: slices.Sorted(maps.Keys(recorder.Transcript.Models)),
			views: map[string][]object{}, seen: map[string][]object{}, known: map[any]bool{},
		}
		return func(yield func(step) bool) {
			play := func(s *step) bool {
				before := len(recorder.Transcript.Frames)
				if !yield(*s) {
					return false
				}
				for _, frame := range recorder.Transcript.Frames[before:] {
					c.learn(frame)
				}
				return true
			}
			if !play(c.deploy()) || len(c.views[definitions]) == 0 {
				return
			}
			for i := 0; i < length && !c.isCrowded(); i++ {
				if !play(c.next(mix)) {
					return
				}
			}
			for _, s := range lockstep.HistorySteps() {
				if !yield(s) {
					return
				}
			}
		}
	}
}

func (c *chooser) next(mix Mix) *step {
	if len(c.views[definitions]) == 0 {
		return c.deploy()
	}
	for {
		moves := progress
		if roll := c.IntN(100); roll < mix.Meddling {
			moves = meddling
		} else if roll < mix.Meddling+mix.Queries {
			moves = reading
		}
		if s := c.firstPossible(moves); s != nil {
			return s
		}
	}
}

// firstPossible draws moves by weight until one applies.
func (c *chooser) firstPossible(moves []move) *step {
	total := 0
	for _, m := range moves {
		total += m.weight
	}
	for range 100 {
		roll := c.IntN(total)
		for _, m := range moves {
			if roll -= m.weight; roll < 0 {
				if s := m.choose(c); s != nil {
					return s
				}
				break
			}
		}
	}
	return c.startAny()
}

// Views of the state, and two that are kept from the answers to deployments.
const (
	instances     = "process-instance"
	externalTasks = "external-task"
	userTasks     = "task"
	jobs          = "job"
	incidents     = "incident"
	subscriptions = "event-subscription"
	activities    = "activity-instance"
	variables     = "variable-instance"
	deployments   = "deployment"
	definitions   = "process-definition"
)

func (c *chooser) learn(frame lockstep.Frame) {
	for view, records := range frame.Changed {
		c.views[view] = nil
		for _, record := range records {
			c.note(view, lockstep.Fields(record))
		}
	}
	switch {
	case frame.Step.Files != nil && frame.Status == http.StatusOK:
		c.note(deployments, lockstep.Fields(frame.Answer[0]))
		for _, record := range frame.Answer[1:] {
			c.note(definitions, lockstep.Fields(record))
		}
	case frame.Step.Kind == kindDeleteDeployment && frame.Status == http.StatusNoContent:
		for view, field := range map[string]string{deployments: "id", definitions: "deploymentId"} {
			c.views[view] = slices.DeleteFunc(c.views[view], func(o object) bool { return "/deployment/"+text(o, field) == frame.Step.Path })
		}
	}
}

func (c *chooser) note(view string, fields object) {
	id, ok := fields["id"].(string)
	if !ok {
		return
	}
	c.views[view] = append(c.views[view], fields)
	if key := [2]string{view, id}; !c.known[key] {
		c.known[key] = true
		c.seen[view] = append(c.seen[view], fields)
	}
}

func (c *chooser) isCrowded() bool {
	for _, records := range c.views {
		if len(records) > crowded {
			return true
		}
	}
	return false
}

func (c *chooser) chance(percent int) bool { return c.IntN(100) < percent }

func pick[T any](c *chooser, from ...T) T {
	if len(from) == 0 {
		return *new(T)
	}
	return from[c.IntN(len(from))]
}

// one picks a record of a view that passes the test, or returns nil.
func (c *chooser) one(view string, test func(object) bool) object {
	return pick(c, slices.DeleteFunc(slices.Clone(c.views[view]), func(o object) bool { return !test(o) })...)
}

// anyOf picks a record of a view: mostly a live one, sometimes one that is gone or never was.
func (c *chooser) anyOf(view string) object {
	switch {
	case c.chance(2):
		return object{"id": lockstep.NoSuchID, "executionId": lockstep.NoSuchID}
	case c.chance(10):
		return pick(c, c.seen[view]...)
	default:
		return pick(c, c.views[view]...)
	}
}

// sometimes sets a field, that percent of the time, to one of the values.
func (c *chooser) sometimes(percent int, body object, field string, values ...any) {
	if c.chance(percent) {
		body[field] = pick(c, values...)
	}
}

func text(o object, field string) string {
	value, _ := o[field].(string)
	return value
}

func isActive(o object) bool { return o["suspended"] != true }

func request(kind, method, path string, body any) *step {
	s := &step{Kind: kind, Method: method, Path: path}
	if body != nil {
		s.Body = lockstep.Body(body)
	}
	if method == http.MethodGet {
		s.Reach = lockstep.Nothing
	}
	return s
}

func post(kind, path string, body any) *step { return request(kind, http.MethodPost, path, body) }
func put(kind, path string, body any) *step  { return request(kind, http.MethodPut, path, body) }
