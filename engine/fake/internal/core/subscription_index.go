package core

import "slices"

// An eventKey names a list in the index of message and signal subscriptions.
// Each is in the list of its name, and a message's also in one narrower list.
type eventKey struct {
	kind, name  string
	narrowed    narrowing
	businessKey string
}

type narrowing uint8

const (
	toStartEvents narrowing = iota + 1
	toBusinessKey
)

func (k eventKey) ofStartEvents() eventKey {
	k.narrowed = toStartEvents
	return k
}

func (k eventKey) withBusinessKey(key string) eventKey {
	k.narrowed, k.businessKey = toBusinessKey, key
	return k
}

// subscribers is a list in the index. Its deleted entries are swept out when they are the majority.
type subscribers struct {
	list    []*Subscription
	deleted int
}

// listeningFor returns the subscriptions that are not suspended as a query in Camunda's database finds
// them, which misses the running command's deletions, and then those that the command has made.
func (e *Engine) listeningFor(key eventKey) []*Subscription {
	var found []*Subscription
	if index := e.subscribers[key]; index != nil {
		for _, s := range index.list {
			if s.row != 0 && (s.Instance == nil || !s.Instance.Suspended) {
				found = append(found, s)
			}
		}
	}
	for _, s := range e.fresh {
		if !s.gone && s.Type == key.kind && *s.Name == key.name {
			found = append(found, s)
		}
	}
	e.spend(len(found) + len(e.fresh))
	return found
}

// indexSubscription files a subscription that the command has created, changed or deleted.
func (e *Engine) indexSubscription(s *Subscription) {
	if s.Name == nil || s.gone && s.row == 0 {
		return
	}
	key := eventKey{kind: s.Type, name: *s.Name}
	if s.gone || s.row == 0 {
		e.file(key, s)
		if s.Type == MessageEvent && s.Execution == nil {
			e.file(key.ofStartEvents(), s)
		}
	}
	if s.Type != MessageEvent || s.Execution == nil || !s.gone && s.filed == s.Instance.BusinessKey {
		return
	}
	if s.filed != nil { // few share a business key, so it leaves that list at once
		e.unfile(key.withBusinessKey(*s.filed), s)
	}
	if s.filed = s.Instance.BusinessKey; s.filed != nil && !s.gone {
		e.file(key.withBusinessKey(*s.filed), s)
	}
}

func (e *Engine) file(key eventKey, s *Subscription) {
	index := e.subscribers[key]
	switch {
	case index == nil && s.gone:
	case index == nil:
		if e.subscribers == nil {
			e.subscribers = map[eventKey]*subscribers{}
		}
		e.subscribers[key] = &subscribers{list: []*Subscription{s}}
	case !s.gone:
		index.list = append(index.list, s)
	default:
		if index.deleted++; index.deleted > len(index.list)/2 {
			index.list, index.deleted = slices.DeleteFunc(index.list, func(s *Subscription) bool { return s.gone }), 0
		}
		if len(index.list) == 0 {
			delete(e.subscribers, key)
		}
	}
}

func (e *Engine) unfile(key eventKey, s *Subscription) {
	index := e.subscribers[key]
	if index.list = without(index.list, s); len(index.list) == 0 {
		delete(e.subscribers, key)
	}
}
