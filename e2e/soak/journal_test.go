package soak_test

import (
	"encoding/json"
	"io"
	"os"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/worker"
)

// An entry is the start of a handler or, with an outcome, the end of a delivery.
type entry struct {
	Process, Task string
	At            time.Time
	Outcome       worker.Outcome
	Resends       int
}

// write is one system call, so a kill cannot lose or split an entry.
func write(journal io.Writer, e entry) {
	e.At = time.Now()
	if err := json.NewEncoder(journal).Encode(e); err != nil {
		panic(err)
	}
}

type journal struct {
	runs              map[string][]*entry // by task; each with the outcome of its delivery, if that ended
	failures, resends int
}

func readJournal(t *testing.T, path string) journal {
	g := NewWithT(t)
	file, err := os.Open(path)
	g.Expect(err).NotTo(HaveOccurred())
	defer file.Close()
	j := journal{runs: map[string][]*entry{}}
	for decoder := json.NewDecoder(file); decoder.More(); {
		var e entry
		g.Expect(decoder.Decode(&e)).To(Succeed())
		j.add(e)
	}
	return j
}

func (j *journal) add(e entry) {
	switch e.Outcome {
	case "":
		j.runs[e.Task] = append(j.runs[e.Task], &e)
		return
	case worker.Retried, worker.RaisedIncident:
		j.failures++
	}
	j.resends += e.Resends
	for _, run := range j.runs[e.Task] {
		if run.Process == e.Process {
			run.Outcome = e.Outcome
		}
	}
}

// checkRepeats demands that every run but a task's last was cut short by a kill.
func (j *journal) checkRepeats(t *testing.T, killed map[string]time.Time) (repeats, most int) {
	for task, runs := range j.runs {
		repeats, most = repeats+len(runs)-1, max(most, len(runs))
		for i, run := range runs[:len(runs)-1] {
			if at, wasKilled := killed[run.Process]; !wasKilled || run.Outcome != "" || at.After(runs[i+1].At) {
				t.Errorf("task %s ran again although its process was not killed with it in hand:\n%+v\n%+v", task, run, runs[i+1])
			}
		}
	}
	return repeats, most
}
