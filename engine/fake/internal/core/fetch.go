package core

import "slices"

// A Fetch asks for external tasks.
type Fetch struct {
	WorkerID    *string
	MaxTasks    int
	ByPriority  bool
	NewestFirst bool
	Topics      []Topic // of two with one name, the later counts
}

// A Topic is one topic of a Fetch.
type Topic struct {
	Name         string
	LockDuration int64 // milliseconds
	// Match, if set, picks the tasks to fetch.
	Match func(*ExternalTask) bool
	// Read, if set, sees each task once it is locked. Its error undoes the whole fetch.
	Read func(*ExternalTask) error
}

// A topic is the index of the tasks with one topic name that have retries and are not suspended.
type topic struct {
	ready   queue[ExternalTask, *ExternalTask] // in the order that the last fetch asked for
	waiting queue[ExternalTask, *ExternalTask] // by the end of their lock or retry timeout
	order   order

	prioritised bool   // some task has had a priority
	request     *Topic // of the running fetch
}

type order struct{ byPriority, newestFirst bool }

func (o order) rank(t *ExternalTask) rank {
	r := rank{id: t.ID}
	if o.byPriority {
		r.major = ^t.Priority // reverses the order, and cannot overflow
	}
	if o.newestFirst {
		r.minor = -int64(t.CreateTime)
	}
	return r
}

// indexTask files a task that the command has created, changed or deleted.
func (e *Engine) indexTask(t *ExternalTask) {
	t.serial++
	if t.gone || !t.hasRetries() || t.Instance.Suspended {
		return
	}
	if t.queue == nil {
		t.queue = e.topic(*t.Topic)
		e.taskSignals++
	}
	if changed := e.config.TaskChanged; changed != nil {
		changed(*t.Topic)
	}
	q := t.queue
	q.prioritised = q.prioritised || t.Priority != 0
	if t.LockExpiration > e.now {
		q.waiting.push(t, rank{major: int64(t.LockExpiration), id: t.ID})
	} else {
		q.ready.push(t, q.order.rank(t))
	}
}

func (e *Engine) topic(name string) *topic {
	q := e.topics[name]
	if q == nil {
		if e.topics == nil {
			e.topics = map[string]*topic{}
		}
		q = new(topic)
		e.topics[name] = q
	}
	return q
}

// TopicDue reports whether a task of the topic can be fetched now, and when the next one after that can, or NoTime.
func (e *Engine) TopicDue(now Time, name string) (ready bool, next Time) {
	q := e.topics[name]
	if q == nil {
		return false, NoTime
	}
	q.prepare(now, q.order)
	if next = NoTime; q.waiting.first() != nil {
		next = Time(q.waiting.first().major)
	}
	return q.ready.first() != nil, next
}

// FetchAndLock locks the first available tasks, and appends them to into.
func (e *Engine) FetchAndLock(now Time, fetch Fetch, into []*ExternalTask) ([]*ExternalTask, error) {
	if err := fetch.validate(); err != nil {
		return into, err
	}
	tasks := e.pick(now, fetch, into)
	picked := tasks[len(into):]
	if len(picked) == 0 {
		return into, nil
	}
	err := e.do(now, func() {
		for _, t := range picked {
			t.lock(fetch.WorkerID, t.queue.request.LockDuration)
			if read := t.queue.request.Read; read != nil {
				check(read(t))
			}
		}
	})
	if err != nil {
		putBack(picked)
		return into, err
	}
	return tasks, nil
}

func (f *Fetch) validate() error {
	if f.WorkerID == nil {
		return exception(NullValue, "workerId is null")
	}
	if f.MaxTasks < 0 {
		return engineError("maxResults is not greater than or equal to 0")
	}
	for i := range f.Topics {
		replaces := func(later Topic) bool { return later.Name == f.Topics[i].Name }
		if f.Topics[i].LockDuration <= 0 && !slices.ContainsFunc(f.Topics[i+1:], replaces) {
			return engineError("lockTime is not greater than 0")
		}
	}
	return nil
}

// pick takes the tasks for a fetch out of their queues, and appends them to into.
func (e *Engine) pick(now Time, fetch Fetch, into []*ExternalTask) []*ExternalTask {
	wanted := order{fetch.ByPriority, fetch.NewestFirst}
	var buffer [8]*topic
	queues := buffer[:0]
	for i := range fetch.Topics {
		if q := e.topics[fetch.Topics[i].Name]; q != nil {
			q.request = &fetch.Topics[i]
			if q.prepare(now, wanted); q.ready.first() != nil {
				queues = append(queues, q)
			}
		}
	}
	var passedOver []*ExternalTask
	for room := fetch.MaxTasks; room > 0; {
		t := takeFirst(queues, wanted)
		if t == nil {
			break
		}
		if match := t.queue.request.Match; t.LockExpiration <= now && (match == nil || match(t)) {
			into = append(into, t)
			room--
		} else {
			passedOver = append(passedOver, t)
		}
	}
	putBack(passedOver)
	return into
}

// prepare brings the ready queue up to now, and into the wanted order.
func (q *topic) prepare(now Time, wanted order) {
	wanted.byPriority = wanted.byPriority && q.prioritised
	if q.order != wanted {
		q.order = wanted
		q.ready.reorder(wanted.rank)
	}
	for first := q.waiting.first(); first != nil && Time(first.major) <= now; first = q.waiting.first() {
		t := first.entity
		q.waiting.pop()
		q.ready.push(t, q.order.rank(t))
	}
}

func takeFirst(queues []*topic, o order) *ExternalTask {
	var best *ExternalTask
	for _, q := range queues {
		if first := q.ready.first(); first != nil && (best == nil || o.rank(first.entity).before(o.rank(best))) {
			best = first.entity
		}
	}
	if best != nil {
		best.queue.ready.pop()
	}
	return best
}

func putBack(tasks []*ExternalTask) {
	for _, t := range tasks {
		t.queue.ready.push(t, t.queue.order.rank(t))
	}
}
