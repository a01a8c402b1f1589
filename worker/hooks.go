package worker

import "github.com/taskrig/taskrig/internal/workerhook"

func init() {
	workerhook.Of = func(w any) workerhook.Control { return control{w.(*Worker)} }
}

type control struct{ w *Worker }

func (c control) SetHooks(hooks workerhook.Hooks) { c.w.hooks = hooks }

func (c control) Topics() []string {
	topics, _ := c.w.registered() // an invalid worker handles none
	names := make([]string, len(topics))
	for i, t := range topics {
		names[i] = t.Name
	}
	return names
}

func (c control) Kill() {
	if s := c.w.session.Swap(nil); s != nil {
		s.mu.Lock() // so that no delivery acts on the one without the other
		defer s.mu.Unlock()
		s.kill(ErrShutdown)
		s.stop()
	}
}

func (s *session) awaitTurn(event, subject string) {
	if turn := s.worker.hooks.Turn; turn != nil {
		turn(event + " " + subject)
	}
}
