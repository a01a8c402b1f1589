package check

import "github.com/taskrig/taskrig/internal/bpmn"

// A callGraph tells which of the checked processes exist, and what calls them.
type callGraph struct {
	exists  map[string]bool
	callers map[string][]*bpmn.Element // call activities, by the key that they call
	above   map[string][]Catch         // what catchesAbove has worked out
}

func newCallGraph(models []*bpmn.Model) *callGraph {
	g := &callGraph{map[string]bool{}, map[string][]*bpmn.Element{}, map[string][]Catch{}}
	for _, m := range models {
		for _, p := range m.Processes {
			g.exists[p.ID] = true
			for _, e := range p.Elements {
				if e.Call != nil && !e.Call.Case {
					g.callers[e.Call.Key.Text] = append(g.callers[e.Call.Key.Text], e)
				}
			}
		}
	}
	return g
}

// catches returns the events that may catch an error thrown at e: those of its
// process, then for the codes that get past them, those of its callers.
func (g *callGraph) catches(e *bpmn.Element) []Catch {
	catches, all := localCatches(e)
	if all {
		return catches
	}
	for _, catch := range g.catchesAbove(e.Process.ID) {
		if e.ErrorCatcher(catch.Code) == nil {
			catches = append(catches, catch)
		}
	}
	return catches
}

// catchesAbove returns the events that may catch an error which leaves a process.
func (g *callGraph) catchesAbove(key string) []Catch {
	if catches, known := g.above[key]; known {
		return catches
	}
	var catches []Catch
	seen, visited := map[Catch]bool{}, map[string]bool{key: true}
	for queue := []string{key}; len(queue) > 0; queue = queue[1:] {
		for _, call := range g.callers[queue[0]] {
			local, all := localCatches(call)
			for _, catch := range local {
				if !seen[catch] {
					seen[catch], catches = true, append(catches, catch)
				}
			}
			if caller := call.Process.ID; !all && !visited[caller] {
				visited[caller], queue = true, append(queue, caller)
			}
		}
	}
	g.above[key] = catches
	return catches
}

// localCatches returns the events of e's process that catch its errors, and whether one catches all.
func localCatches(e *bpmn.Element) (catches []Catch, all bool) {
	catches = []Catch{}
	for _, event := range e.ErrorCatchers() {
		catches, all = append(catches, Catch{event.Event.Code, event.ID, e.Process.ID}), event.Event.Code == ""
	}
	return catches, all
}
