package scenarios

import (
	"context"
	"errors"
	"fmt"

	"github.com/taskrig/taskrig/internal/report"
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
	for _, file := range s.models.Files() {
		record.Models = append(record.Models, report.Source{Name: file.Name, XML: file.Content})
	}
	instances, err := s.records(ctx, "")
	for _, instance := range instances {
		described, problem := report.ReadInstance(ctx, s.engine, instance)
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
