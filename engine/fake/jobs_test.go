package fake_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/taskrig/taskrig/engine/fake"
)

const hourTimer = `<intermediateCatchEvent id="Wait"><timerEventDefinition><timeDuration>PT1H</timeDuration></timerEventDefinition></intermediateCatchEvent>`

func TestJobsRunWhenTheyAreDue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, []string{`<task id="Async" camunda:asyncBefore="true"/>`, hourTimer, `<endEvent id="End"/>`})
		r.start("", "")
		r.equal("the timer", r.column("/job", "dueDate"), "2000-01-01T01:00:00.000+0000")
		time.Sleep(48 * time.Hour)
		r.equal("the end", r.column("/history/process-instance", "endTime"), "2000-01-01T01:00:00.000+0000")
	})
}

func TestACycleFiresAsOftenAsItSays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, []string{`<userTask id="Wait"/>`, `<boundaryEvent id="Tick" attachedToRef="Wait" cancelActivity="false">
			<timerEventDefinition><timeCycle>R2/PT1H</timeCycle></timerEventDefinition></boundaryEvent>`})
		r.start("", "")
		time.Sleep(48 * time.Hour)
		r.equal("the ticks", r.column("/history/activity-instance?activityId=Tick", "startTime"), "2000-01-01T01:00:00.000+0000 2000-01-01T02:00:00.000+0000")
		r.equal("jobs left", r.column("/job", "id"), "")
	})
}

func TestAFailingJobEndsInAnIncident(t *testing.T) {
	r := newRig(t, []string{`<serviceTask id="Charge" camunda:asyncBefore="true" camunda:class="a.B"/>`})
	r.start("", "")
	r.contains("the incident", r.column("/incident", "incidentMessage"), "needs a stub")
	r.equal("reports", len(r.unsupported), 3)
	r.equal("the report", *r.unsupported[0].(*fake.MissingStubError), fake.MissingStubError{ElementID: "Charge", Needs: `Java class "a.B"`}) //nolint:errorlint // not wrapped
}

func TestJobsThatLoopEndInAnIncident(t *testing.T) {
	r := newRig(t, []string{`<task id="Again" camunda:asyncBefore="true"/>`, `<sequenceFlow id="back" sourceRef="Again" targetRef="Again"/>`})
	r.start("", "")
	r.contains("the incident", r.column("/incident", "incidentMessage"), `the job of "Again" in process "p" ran 100000 times`)
	r.equal("reports", len(r.unsupported), 1)
}

func TestManualRunsNoJob(t *testing.T) {
	r := newRig(t, []string{hourTimer}, fake.Manual(time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)))
	r.start("", "")
	for body, want := range map[string]string{
		`{"time":"2030-01-02T01:00:00+01:00"}`: "204 ",
		`{"time":"2029-01-01T00:00:00Z"}`:      "only moves forward",
		`{"time":"tomorrow"}`:                  "RFC 3339",
		`{}`:                                   "RFC 3339",
	} {
		w := httptest.NewRecorder()
		r.ServeHTTP(w, httptest.NewRequest(http.MethodPut, "/taskrig/clock", strings.NewReader(body)))
		r.contains(body, fmt.Sprint(w.Code, " ", w.Body), want)
	}
	r.do("POST /job/"+r.column("/job?executable=true", "id")+"/execute", "")
	r.equal("the end", r.column("/history/process-instance", "endTime"), "2030-01-02T00:00:00.000+0000")
}

func TestARunningClockCanBeSetAhead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, []string{hourTimer})
		r.start("", "")
		r.equal("moving the clock", r.SetClock(r.Now().Add(59*time.Minute)), nil)
		time.Sleep(2 * time.Minute)
		r.equal("the end", r.column("/history/process-instance", "endTime"), "2000-01-01T01:00:00.000+0000")
	})
}

func TestCloseStopsTheJobs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, []string{hourTimer, `<serviceTask id="Charge" camunda:class="a.B"/>`})
		r.start("", "")
		r.Close()
		time.Sleep(2 * time.Hour)
		r.equal("reports of the missing stub", len(r.unsupported), 0)
	})
}
