package scenarios_test

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/scenarios"
	"github.com/taskrig/taskrig/worker"
)

// An idle poll stands for its repeats. These are the places where that could show.

func TestAfterIdleDaysTheLongestParkedRepeatGetsTheTask(t *testing.T) {
	for name, second := range map[string]func(*scenarios.Scenario){
		"second": func(s *scenarios.Scenario) { s.Worker(worker.ID("second")).Handle("send-mail", returning(nil)) },
		"bare":   func(s *scenarios.Scenario) { bareWorker(s, plainly(new(mailer))) },
	} {
		s := scenarios.New(t, mailModel, onTheFake)
		s.Worker().Handle("send-mail", returning(nil))
		s.Advance(24*time.Hour + 10*time.Minute)
		second(s)
		s.Advance(48*time.Hour + 25*time.Minute)
		writeMail(s)
		NewWithT(t).Expect(s.Timeline()).To(ContainSubstring("delivered to " + name))
	}
}

func TestAPollThatAnotherHasReplacedEnds(t *testing.T) {
	s := scenarios.New(t, onTheFake, definitions(process("p", `<parallelGateway id="G"/>`+external("A")+external("B"), "S>G>A G>B")))
	slow := func(ctx context.Context, _ *worker.Task) error { return scenarios.Sleep(ctx, 10*time.Second) }
	s.Worker(worker.Concurrency(1)).Handle("a", slow)
	s.Advance(time.Minute)
	s.Worker().Handle("b", slow)
	s.Advance(72 * time.Hour)
	p := s.Start("p", nil)
	s.Advance(time.Hour)
	NewWithT(t).Expect(p).To(And(scenarios.HaveBeenDelivered("A", 1), scenarios.HaveBeenDelivered("B", 1)))
}

func TestATimerThatFiresAsARepeatEndsIsAnsweredByThatRepeat(t *testing.T) {
	const wait = `<intermediateCatchEvent id="Wait"><timerEventDefinition><timeDuration>P1D</timeDuration></timerEventDefinition></intermediateCatchEvent>`
	s := scenarios.New(t, onTheFake, definitions(process("p", wait+external("Work"), "S>Wait>Work")))
	s.Worker().Handle("work", returning(nil))
	s.Inject(scenarios.SilentPoll("work"))
	p := s.Start("p", nil)
	s.Advance(24*time.Hour + time.Minute) // the poll has timed out, and the lock expires
	NewWithT(t).Expect(p).To(scenarios.HaveCompleted())
}
