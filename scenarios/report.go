package scenarios

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/taskrig/taskrig/internal/report"
	"github.com/taskrig/taskrig/scenarios/internal/catalog"
)

// addToReport adds the scenario to the suite's report, if one is wanted.
func (s *Scenario) addToReport(name string, failure error, sweepCase *report.Case) error {
	if !report.Wanted() || s.log == nil {
		return nil
	}
	ctx := context.Background()
	record := report.Scenario{
		Name: name, Location: s.origin.String(), Case: sweepCase,
		Failed:   failure != nil || s.trial == nil && s.t.Failed(),
		Timeline: s.events(ctx, func(string) bool { return true }),
	}
	if failure != nil {
		record.Failure = failure.Error()
	}
	files := s.models.Files()
	for _, file := range files {
		record.Models = append(record.Models, report.Source{Name: file.Name, XML: file.Content})
	}
	instances, err := s.records(ctx, "")
	for _, instance := range instances {
		described, problem := report.ReadInstance(ctx, s.engine, instance)
		process := s.models.Deployed(instance.DefinitionID)
		described.File = slices.IndexFunc(files, func(f *catalog.File) bool { return slices.Contains(f.Model.Processes, process) })
		record.Instances, err = append(record.Instances, described), errors.Join(err, problem)
	}
	if s.trouble.stalled.Load() { // it has failed already, and its engine does not answer
		err = nil
	}
	if err = errors.Join(err, report.Add(record)); err != nil {
		return fmt.Errorf("cannot add to the report: %w", err)
	}
	return nil
}
