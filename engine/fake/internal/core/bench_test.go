package core

import (
	"fmt"
	"testing"
)

// BenchmarkCore starts n instances in a new engine, and then locks and completes the one task of each.
func BenchmarkCore(b *testing.B) {
	resources := []Resource{{Program: compile(b, processXML("p", ends, external("work"), path("start work end")))}}
	for _, n := range []int{1_000, 10_000, 100_000} {
		b.Run(fmt.Sprint("n=", n), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := runInstances(resources, n); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(n*b.N)/b.Elapsed().Seconds(), "instances/s")
		})
	}
}

func runInstances(resources []Resource, n int) (*Engine, error) {
	e := New(Config{})
	deployment, err := e.Deploy(epoch, DeployRequest{Resources: resources})
	if err != nil {
		return nil, err
	}
	for range n {
		if _, err := e.Start(epoch, deployment.Definitions[0], StartRequest{}); err != nil {
			return nil, err
		}
	}
	if err := drain(e, "work", n); err != nil {
		return nil, err
	}
	for range e.Instances() {
		return nil, fmt.Errorf("an instance is still running")
	}
	return e, nil
}

// drain locks and completes n tasks, one at a time.
func drain(e *Engine, topic string, n int) (err error) {
	fetch := Fetch{WorkerID: worker, MaxTasks: 1, Topics: []Topic{{Name: topic, LockDuration: 60_000}}}
	var tasks []*ExternalTask
	for range n {
		if tasks, err = e.FetchAndLock(epoch, fetch, tasks[:0]); err != nil {
			return err
		}
		if err := e.Complete(epoch, tasks[0].ID.String(), worker, nil, nil); err != nil {
			return err
		}
	}
	return nil
}

func BenchmarkNewAndDeploy(b *testing.B) {
	resources := []Resource{{Program: compile(b, processXML("p", ends, external("work"), path("start work end")))}}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := New(Config{}).Deploy(epoch, DeployRequest{Resources: resources}); err != nil {
			b.Fatal(err)
		}
	}
}
