package scenarios

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/report"
	"github.com/taskrig/taskrig/internal/timeline"
)

// Timeline tells what has happened so far, in virtual time, and where each
// instance stands. A failure prints it by itself.
func (s *Scenario) Timeline() string { return s.tell(nil) }

// story is the timeline for a failure's message.
func (s *Scenario) story(p *Instance) string {
	s.trouble.told.Store(true)
	if p != nil && p.process == nil { // it never started
		p = nil
	}
	return s.tell(p)
}

// tell tells the story of an instance and those it called, or with nil of all.
// It does so as far as the engine answers: a failure must not hide behind another.
func (s *Scenario) tell(p *Instance) string {
	ctx := context.Background()
	cast := s.cast(ctx, p)
	names := map[string]string{}
	counts := map[string]int{}
	for _, member := range cast {
		counts[member.process.ID]++
		names[member.id] = fmt.Sprintf("%s#%d", member.process.ID, counts[member.process.ID])
	}
	events := s.events(ctx, func(id string) bool { return p == nil || names[id] != "" })

	var b strings.Builder
	fmt.Fprintf(&b, "Timeline, in virtual time from %s:\n", s.config.start.UTC().Format("2006-01-02 15:04 MST"))
	b.WriteString(timeline.Print(events, func(e report.Event) string {
		if len(cast) > 1 {
			return strings.TrimSpace(names[e.Instance] + " " + e.Element)
		}
		return e.Element
	}))
	const shown = 6
	for _, member := range cast[:min(len(cast), shown)] {
		name := names[member.id]
		if len(cast) == 1 {
			name = member.process.ID
		}
		fmt.Fprintf(&b, "At +%v, %s %s\n", timeline.Span(s.Now().Sub(s.config.start)), name, member.standing(ctx))
		b.WriteString(member.details(ctx))
	}
	if len(cast) > shown {
		fmt.Fprintf(&b, "and there are %d more instances\n", len(cast)-shown)
	}
	return strings.TrimSuffix(b.String(), "\n")
}

func (s *Scenario) events(ctx context.Context, keep func(instanceID string) bool) []report.Event {
	tasks, _ := s.engine.ExternalTasks(ctx, engine.Filter{})
	open := make(map[string]bool, len(tasks))
	for _, task := range tasks {
		open[task.ID] = true
	}
	return s.log.Events(s.Now(), keep, func(id string) bool { return open[id] })
}

// cast returns p and the instances below it, or with nil all instances.
func (s *Scenario) cast(ctx context.Context, p *Instance) []*Instance {
	records, _ := s.records(ctx, "")
	called := map[string][]*Instance{}
	var all []*Instance
	for _, record := range records {
		member := s.recorded(record)
		all, called[record.CallerID] = append(all, member), append(called[record.CallerID], member)
	}
	if p == nil {
		return all
	}
	cast := []*Instance{p}
	for i := 0; i < len(cast); i++ {
		cast = append(cast, called[cast[i].id]...)
	}
	return cast
}

func (s *Scenario) recorded(record engine.HistoricInstance) *Instance {
	return &Instance{s: s, id: record.ID, definitionID: record.DefinitionID, process: s.models.Deployed(record.DefinitionID)}
}

// standing completes "the instance ...".
func (p *Instance) standing(ctx context.Context) string {
	record, err := p.s.engine.HistoricInstance(ctx, p.id)
	if err != nil {
		return "cannot be looked at, as the engine does not answer"
	}
	_, innermost, _ := p.tokens(ctx)
	switch at := strings.Join(innermost, ", "); record.State {
	case engine.Completed:
		return "has completed"
	case engine.ExternallyTerminated:
		return "has been cancelled"
	case engine.InternallyTerminated:
		return "has been terminated"
	case engine.Suspended:
		return "is suspended at " + at
	default:
		return "is waiting at " + at
	}
}

// details gives the instance's path, and what holds it up.
func (p *Instance) details(ctx context.Context) string {
	var lines []string
	if visits, _ := p.visits(ctx, ""); len(visits) > 0 {
		lines = append(lines, "path: "+path(visits))
		lines = append(lines, p.legend(visits)...)
	}
	incidents, _ := p.incidents(ctx)
	for _, incident := range incidents {
		lines = append(lines, fmt.Sprintf("incident at %s: %s", incident.ActivityID, timeline.OneLine(cmp.Or(incident.Message, "(no message)"))))
	}
	tasks, _ := p.s.engine.ExternalTasks(ctx, p.at(""))
	for _, task := range tasks {
		seen, due := p.s.log.Task(task.ID), timeline.Span(task.LockExpirationTime.Sub(p.s.Now()))
		switch {
		case seen.Deliveries == 0 && !task.Suspended:
			lines = append(lines, task.ActivityID+" has not been fetched"+p.s.crew.whyNot(task.TopicName))
		case seen.State == timeline.Retrying && due > 0:
			lines = append(lines, fmt.Sprintf("%s will be retried in %v, which only s.Advance lets pass", task.ActivityID, due))
		case seen.State == timeline.Locked && due > 0:
			lines = append(lines, fmt.Sprintf("%s is locked by %s for another %v", task.ActivityID, task.WorkerID, due))
		}
	}
	jobs, _ := p.s.engine.Jobs(ctx, p.at(""))
	for _, job := range jobs {
		if due := timeline.Span(job.DueDate.Sub(p.s.Now())); due > 0 && job.Retries > 0 {
			lines = append(lines, strings.TrimSuffix(fmt.Sprintf("a timer or job is due in %v: %s", due, timeline.OneLine(job.ExceptionMessage)), ": "))
		}
	}
	var b strings.Builder
	const shown = 10
	lines = slices.Compact(lines)
	for _, line := range lines[:min(len(lines), shown)] {
		b.WriteString("  " + line + "\n")
	}
	return b.String()
}

// legend names the elements at which the instance waits, where a modeler made their ids up.
func (p *Instance) legend(visits []engine.HistoricActivity) (lines []string) {
	for _, visit := range visits {
		if p.process == nil || !visit.EndTime.IsZero() || !bpmn.IsGeneratedID(visit.ActivityID) {
			continue
		}
		if e := p.process.Element(visit.ActivityID); e != nil && e.Name != "" {
			if line := fmt.Sprintf("%s is %q", e.ID, timeline.OneLine(e.Name)); !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	const shown = 3 // what holds the instance up matters more
	return lines[:min(len(lines), shown)]
}

// path shows visits in one line. Of a long one it keeps both ends.
func path(visits []engine.HistoricActivity) string {
	var names []string
	for _, visit := range visits {
		switch {
		case visit.Canceled:
			names = append(names, visit.ActivityID+" (interrupted)")
		case visit.EndTime.IsZero():
			names = append(names, visit.ActivityID+" (active)")
		default:
			names = append(names, visit.ActivityID)
		}
	}
	if end := 20; len(names) > 2*end+1 {
		names = slices.Replace(names, end, len(names)-end, fmt.Sprintf("(%d more)", len(names)-2*end))
	}
	return strings.Join(names, " > ")
}
