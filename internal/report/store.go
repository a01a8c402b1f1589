package report

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// A store keeps the records of one run of a suite.
type store interface {
	add(Scenario) error
	// lines returns the records that all processes of the run have added.
	lines() ([]byte, error)
}

// memory is the store of a run in one process that wants coverage but no report.
type memory struct{ *encoder }

func (m memory) add(s Scenario) error   { return m.scenario(s) }
func (m memory) lines() ([]byte, error) { return m.pending.Bytes(), nil }

func decode(lines []byte) ([]record, error) {
	var records []record
	for line := range bytes.Lines(lines) {
		var r record
		if err := json.Unmarshal(line, &r); err != nil {
			return nil, fmt.Errorf("a record is damaged, so delete the report and run again: %w", err)
		}
		records = append(records, r)
	}
	return records, nil
}
