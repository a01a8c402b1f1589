package fake_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/taskrig/taskrig/engine/fake"
	"github.com/taskrig/taskrig/internal/idlepoll"
)

const (
	longestPoll = 30 * time.Minute
	pollTimeout = longestPoll + 15*time.Second
)

type timing func(context.Context, time.Duration) (context.Context, context.CancelFunc)

// pollThroughWeeks returns when each task came to a worker that polls for instances whose variable "go" is true.
func pollThroughWeeks(t *testing.T, seed uint64, withTimeout timing) (deliveries []string, polls int) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, []string{topicTask}, fake.WakeWhenDue())
		ctx, stop := context.WithCancel(t.Context())
		ended := make(chan struct{})
		go func() {
			defer close(ended)
			body := fetchBody("t", 1000*time.Hour+time.Second, longestPoll, `,"processVariables":{"go":true}`)
			for ; ctx.Err() == nil; polls++ {
				poll, cancel := withTimeout(ctx, pollTimeout)
				if _, answer := r.send(newRequest(poll, "POST /external-task/fetchAndLock", body)); answer != "[]" && ctx.Err() == nil {
					deliveries = append(deliveries, fmt.Sprint(r.Now(), " ", context.Cause(poll), " ", answer))
				}
				cancel()
			}
		}()
		synctest.Wait()
		random := rand.New(rand.NewPCG(seed, 0))
		instances := []string{r.start("t", "")}
		r.do("PUT /process-instance/"+instances[0]+"/variables/go", `{"value":true}`)
		for range 20 {
			time.Sleep(time.Duration(random.Int64N(3*24*3600))*time.Second + time.Millisecond) // never just as a poll ends
			instance := "/process-instance/" + instances[random.IntN(len(instances))]
			switch random.IntN(4) {
			case 0:
				instances = append(instances, r.start([]string{"t", "other"}[random.IntN(2)], ""))
			case 1:
				r.do("PUT "+instance+"/suspended", fmt.Sprintf(`{"suspended":%t}`, random.IntN(3) == 0))
			default: // which wakes no poll
				r.do("PUT "+instance+"/variables/go", `{"value":true}`)
			}
		}
		time.Sleep(2000 * time.Hour) // in which locks expire
		stop()
		<-ended
	})
	return deliveries, polls
}

func TestAPollThatRestsFindsWhatItsRepeatsWould(t *testing.T) {
	for seed := range uint64(8) {
		want, repeats := pollThroughWeeks(t, seed, context.WithTimeout)
		got, polls := pollThroughWeeks(t, seed, idlepoll.WithTimeout)
		if len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("seed %d: the deliveries are\n%q\nand with repeats\n%q", seed, got, want)
		}
		if polls > 60 || repeats < 4000 {
			t.Errorf("seed %d: %d polls stood for %d", seed, polls, repeats)
		}
	}
}

// A worker whose answer is lost must not wait for it forever.
func TestARousedPollTimesOutAsItsRepeatWould(t *testing.T) {
	const rest = 100*longestPoll + time.Minute
	for name, arrange := range map[string]func(*rig){
		"new task": func(r *rig) { time.AfterFunc(rest, func() { r.start("t", "") }) },
		"expiry": func(r *rig) {
			r.start("t", "")
			r.fetch("t", rest)
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			r := newRig(t, []string{topicTask}, fake.WakeWhenDue())
			arrange(r)
			sent := time.Now()
			ctx, cancel := idlepoll.WithTimeout(t.Context(), pollTimeout)
			defer cancel()
			_, answer := r.send(newRequest(ctx, "POST /external-task/fetchAndLock", fetchBody("t", time.Minute, longestPoll, "")))
			r.contains(name, answer, `"topicName":"t"`)
			time.Sleep(time.Until(sent.Add(100*longestPoll+pollTimeout)) - time.Millisecond)
			r.equal(name+", just before the timeout", ctx.Err(), nil)
			time.Sleep(2 * time.Millisecond)
			r.equal(name+", just after it", context.Cause(ctx), context.DeadlineExceeded)
		})
	}
}
