package fake_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/taskrig/taskrig/engine/fake"
)

// BenchmarkSession is the fake's share of a scenario: a new engine, a deployment, and 18 more requests.
func BenchmarkSession(b *testing.B) {
	model := deployment(`<userTask id="Write"/>`, `<serviceTask id="Send" camunda:asyncBefore="true" camunda:type="external" camunda:topic="t"/>`)
	b.ReportAllocs()
	for b.Loop() {
		r := &rig{TB: b, Engine: fake.New()}
		r.deploy(model)
		of := "?processInstanceId=" + r.start("t", "")
		r.do("POST /task/"+firstID(r.do("GET /task"+of, ""))+"/complete", `{"variables":{"to":{"type":"String","value":"ada@example.org"}}}`)
		for _, retries := range "3210" {
			r.do("POST /external-task/"+r.fetch("t", time.Minute)+"/failure",
				`{"workerId":"w","errorMessage":"refused","errorDetails":"connection refused","retries":`+string(retries)+`}`)
		}
		for _, list := range []string{"/incident", "/external-task", "/job", "/history/activity-instance", "/history/external-task-log", "/history/variable-instance"} {
			r.do("GET "+list+of, "")
		}
		r.do("DELETE /deployment/"+firstID(r.do("GET /deployment", ""))+"?cascade=true", "")
		r.Close()
	}
}

func started(b *testing.B, instances int) *rig {
	r := newRig(b, []string{topicTask})
	for i := range instances {
		r.start("t", fmt.Sprint(i))
	}
	return r
}

// BenchmarkParkedPolls takes one task from start to completion while other polls wait, each for a topic of its own.
func BenchmarkParkedPolls(b *testing.B) {
	for _, n := range []int{0, 1_000} {
		b.Run(fmt.Sprint("n=", n), func(b *testing.B) {
			r := newRig(b, []string{topicTask})
			for i := range n {
				go r.try("POST /external-task/fetchAndLock", fetchBody(fmt.Sprint(i), time.Minute, 30*time.Minute, ""))
			}
			time.Sleep(100 * time.Millisecond)
			for b.Loop() {
				r.start("t", "")
				r.do("POST /external-task/"+r.fetch("t", time.Minute)+"/complete", `{"workerId":"w"}`)
			}
		})
	}
}

// BenchmarkTopics takes one task from start to completion through a long poll for many topics.
func BenchmarkTopics(b *testing.B) {
	for _, n := range []int{1, 50, 200} {
		b.Run(fmt.Sprint("n=", n), func(b *testing.B) {
			r := newRig(b, []string{topicTask})
			var topics []string
			for i := range n {
				topics = append(topics, fmt.Sprintf(`{"topicName":"%d","lockDuration":60000,"includeExtensionProperties":true}`, i))
			}
			poll := `{"workerId":"w","maxTasks":1,"asyncResponseTimeout":60000,"topics":[` + strings.Join(topics, ",") + `]}`
			b.ReportAllocs()
			for b.Loop() {
				go r.start("0", "") // runs once the poll is parked
				r.do("POST /external-task/"+firstID(r.do("POST /external-task/fetchAndLock", poll))+"/complete", `{"workerId":"w"}`)
			}
		})
	}
}

// BenchmarkQuery asks about 100,000 running instances.
func BenchmarkQuery(b *testing.B) {
	r := started(b, 100_000)
	for _, query := range [][2]string{
		{"by instance", "/history/activity-instance?processInstanceId=" + r.start("t", "")},
		{"first page", "/external-task?topicName=t&maxResults=10"},
		{"business key", "/process-instance?businessKey=777"},
		{"pattern", "/process-instance?businessKeyLike=%25777_7"},
		{"variable", "/process-instance/count?variables=topic_eq_t"},
		{"sorted page", "/history/process-instance?sortBy=businessKey&sortOrder=desc&maxResults=10"},
		{"history", "/history/activity-instance/count?activityId=Work"},
	} {
		b.Run(query[0], func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				r.do("GET "+query[1], "")
			}
		})
	}
}

// BenchmarkLargeVariable sends a Json variable, and fetches it.
func BenchmarkLargeVariable(b *testing.B) {
	for _, megabytes := range []int{1, 5} {
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			const item = `{\"name\":\"Ada Lovelace\",\"n\":1815},`
			body := `{"variables":{"topic":{"value":"t"},"big":{"type":"Json","value":"[` + strings.Repeat(item, megabytes<<20/len(item)) + `0]"}}}`
			b.SetBytes(int64(len(body)))
			b.ReportAllocs()
			for b.Loop() {
				r := &rig{TB: b, Engine: fake.New()}
				r.deploy(deployment(topicTask))
				r.do("POST /process-definition/key/p/start", body)
				r.fetch("t", time.Minute)
			}
		})
	}
}
