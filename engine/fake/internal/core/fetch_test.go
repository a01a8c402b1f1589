package core

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
)

// The queues must give what sorting all the available tasks would.
func TestFetchAgreesWithAFullScan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	r := newRig(t, ends, `<parallelGateway id="fork"/>`, external("a"), external("b"), path("start fork a"), path("fork b"))
	fetched := 0
	for step := range 3_000 {
		r.clock += Time(random.IntN(3))
		id := anyOf(random, r.externalTasks.all)
		// Commands for a task that is missing or not locked fail, which is part of the test.
		switch random.IntN(8) {
		case 0:
			r.start()
		case 1:
			_ = r.SetPriority(r.clock, id, random.Int64N(3))
		case 2:
			_ = r.Fail(r.clock, id, worker, Failure{Retries: random.IntN(4), RetryTimeout: random.Int64N(50)})
		case 3, 4:
			_ = r.Complete(r.clock, id, worker, nil, nil)
		case 5:
			_ = r.SuspendInstance(r.clock, anyOf(random, r.instances.all), random.IntN(4) == 0)
		}

		topic := Topic{Name: "a", LockDuration: 1 + random.Int64N(300), Match: func(t *ExternalTask) bool { return int(t.ID)%7 != step%7 }}
		refused := random.IntN(5) == 0
		if refused {
			topic.Read = func(*ExternalTask) error { return errors.New("unreadable") }
		}
		fetch := Fetch{WorkerID: worker, MaxTasks: random.IntN(3), ByPriority: random.IntN(2) == 0, NewestFirst: random.IntN(4) == 0}
		fetch.Topics = []Topic{topic, topic}
		fetch.Topics[1].Name = "b"
		want := scan(r, fetch)
		got, err := r.FetchAndLock(r.clock, fetch, nil)
		if refused && len(want) > 0 {
			r.wantError(err, "unreadable")
		} else if r.ok(err); !slices.Equal(got, want) {
			t.Fatalf("step %d: fetched %v, want %v", step, got, want)
		}
		fetched += len(got)
	}
	if fetched < 1_000 {
		t.Errorf("only %d tasks were fetched", fetched)
	}
}

func scan(r *rig, fetch Fetch) []*ExternalTask {
	tasks := slices.DeleteFunc(slices.Collect(r.ExternalTasks()), func(t *ExternalTask) bool {
		return t.LockExpiration > r.clock || !t.hasRetries() || t.Instance.Suspended || !fetch.Topics[0].Match(t)
	})
	if fetch.NewestFirst {
		slices.SortStableFunc(tasks, func(a, b *ExternalTask) int { return cmp.Compare(b.CreateTime, a.CreateTime) })
	}
	if fetch.ByPriority {
		slices.SortStableFunc(tasks, func(a, b *ExternalTask) int { return cmp.Compare(b.Priority, a.Priority) })
	}
	return tasks[:min(len(tasks), fetch.MaxTasks)]
}
