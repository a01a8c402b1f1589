package fake_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/taskrig/taskrig/engine/fake"
)

// poll parks a poll of ten minutes for the topic "t", and returns what tells its outcome, such as "a task after 30s".
func (r *rig) poll(ctx context.Context, filter string) func() string {
	outcome, start := make(chan string, 1), r.Now()
	go func() {
		status, body := r.send(newRequest(ctx, "POST /external-task/fetchAndLock", fetchBody("t", time.Hour, 10*time.Minute, filter)))
		switch {
		case body == "[]":
			body = "nothing"
		case strings.HasPrefix(body, "["):
			body = "a task"
		case status != 0:
			body = fmt.Sprint(status)
		}
		outcome <- fmt.Sprint(body, " after ", r.Now().Sub(start))
	}()
	synctest.Wait()
	return func() string { return <-outcome }
}

func TestWhenAPollWakes(t *testing.T) {
	after := func(d time.Duration, do func(r *rig, task string)) func(*rig, string) {
		return func(r *rig, task string) {
			time.Sleep(d)
			do(r, task)
		}
	}
	for name, c := range map[string]struct {
		lock            time.Duration
		meanwhile       func(r *rig, task string)
		camunda, prompt string
	}{
		"timeout": {time.Hour, func(*rig, string) {}, "nothing after 10m0s", "nothing after 10m0s"},
		"expiry":  {70 * time.Second, func(*rig, string) {}, "a task after 1m30s", "a task after 1m10s"},
		"expiry just before the timeout": {599 * time.Second, after(time.Second, func(r *rig, _ string) { r.start("other", "") }),
			"a task after 10m0s", "a task after 9m59s"},
		"new task": {time.Hour, after(time.Second, func(r *rig, _ string) { r.start("t", "") }), "a task after 1s", "a task after 1s"},
		"unlock": {time.Hour, after(time.Second, func(r *rig, task string) { r.do("POST /external-task/"+task+"/unlock", "") }),
			"a task after 1s", "a task after 1s"},
		"failure": {time.Hour, after(time.Second, func(r *rig, task string) {
			r.do("POST /external-task/"+task+"/failure", `{"workerId":"w","retries":1}`)
		}), "a task after 30s", "a task after 1s"},
		"expiry, then a task elsewhere": {time.Second, after(5*time.Second, func(r *rig, _ string) { r.start("other", "") }),
			"a task after 5s", "a task after 1s"},
		"expiry, then another poll": {time.Second, after(5*time.Second, func(r *rig, _ string) { r.fetch("other", time.Second) }),
			"a task after 5s", "a task after 1s"},
	} {
		t.Run(name, func(t *testing.T) {
			for want, opts := range map[*string][]fake.Option{&c.camunda: nil, &c.prompt: {fake.WakeWhenDue()}} {
				synctest.Test(t, func(t *testing.T) {
					r := newRig(t, []string{topicTask}, opts...)
					r.start("t", "")
					task := r.fetch("t", c.lock)
					outcome := r.poll(t.Context(), "")
					c.meanwhile(r, task)
					r.equal("the poll", outcome(), *want)
				})
			}
		})
	}
}

func TestTheOldestPollThatMatchesGoesFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, []string{topicTask})
		picky, older, newer := r.poll(t.Context(), `,"businessKey":"mine"`), r.poll(t.Context(), ""), r.poll(t.Context(), "")
		for _, key := range []string{"a", "b", "c", "mine"} {
			time.Sleep(time.Second)
			r.start("t", key)
			synctest.Wait()
		}
		r.equal("the older", older(), "a task after 1s")
		r.equal("the newer", newer(), "a task after 2s")
		r.equal("the picky", picky(), "a task after 4s")
	})
}

func TestAReadyTaskThatDoesNotMatchHidesNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, []string{topicTask}, fake.WakeWhenDue())
		r.start("t", "mine")
		r.fetch("t", time.Minute)
		r.start("t", "theirs")
		r.equal("the poll", r.poll(t.Context(), `,"businessKey":"mine"`)(), "a task after 1m0s")
	})
}

func TestAPollFollowsAManualClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, []string{topicTask}, fake.Manual(time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)))
		r.start("t", "")
		r.fetch("t", time.Minute)
		first, second := r.poll(t.Context(), ""), r.poll(t.Context(), "")
		time.Sleep(time.Hour)
		r.equal("moving the clock", r.SetClock(r.Now().Add(time.Minute)), nil)
		r.equal("the first", first(), "a task after 1m0s")
		r.equal("moving the clock", r.SetClock(r.Now().Add(9*time.Minute)), nil)
		r.equal("the second", second(), "nothing after 10m0s")
	})
}

func TestACancelledPollLocksNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, []string{topicTask})
		ctx, cancel := context.WithCancel(t.Context())
		outcome := r.poll(ctx, "")
		cancel()
		r.equal("the poll", outcome(), "context canceled after 0s")
		r.start("t", "")
		r.equal("the worker", r.column("/external-task", "workerId"), "<nil>")
	})
}

func TestAPollThatFailsLateLetsTheNextOneThrough(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, []string{topicTask})
		deserializing, plain := r.poll(t.Context(), `,"deserializeValues":true`), r.poll(t.Context(), "")
		r.do("POST /process-definition/key/p/start", `{"variables":{"topic":{"value":"t"},"broken":{"type":"Json","value":"{"}}}`)
		r.equal("the first", deserializing(), "500 after 0s")
		r.equal("the second", plain(), "a task after 0s")
	})
}

func TestCloseRefusesPolls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, []string{topicTask})
		parked := r.poll(t.Context(), "")
		r.Close()
		r.equal("the parked poll", parked(), "500 after 0s")
		r.equal("a later poll", r.poll(t.Context(), "")(), "500 after 0s")
	})
}
