package survey_test

import (
	"strings"
	"testing"

	"github.com/taskrig/taskrig/e2e/walk/internal/lockstep"
	"github.com/taskrig/taskrig/e2e/walk/internal/survey"
)

// transcripts holds episodes as Camunda 7.24 played them. To record them again:
//
//	TASKRIG_ENGINE=camunda go run ./e2e/walk refresh e2e/walk/testdata
const transcripts = "../../testdata"

func TestTheFakeAgreesWithRecordedCamunda(t *testing.T) {
	t.Parallel()
	tally, err := survey.Replay([]string{transcripts}, func() (*lockstep.Engine, error) { return survey.Fake(), nil })
	if err != nil {
		t.Fatal(err)
	}
	var report strings.Builder
	for _, finding := range tally.Findings() {
		finding.Print(&report, false)
	}
	tally.Print(&report, false)
	if len(tally.Findings()) > 0 || tally.Declined() > 0 {
		t.Error(report.String())
	}
}
