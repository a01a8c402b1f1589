package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/engine/fake"
)

// A load is a backlog for a worker with 32 handlers.
type load struct {
	handler, roundTrip time.Duration
	tasks              int
}

type throughput struct {
	rate       float64
	cpuPerTask time.Duration
	peakMiB    float64
}

func (t throughput) String() string {
	return fmt.Sprintf("%.0f/s, %d µs CPU a task, %.0f MiB", t.rate, t.cpuPerTask.Microseconds(), t.peakMiB)
}

func (t *throughput) keepBetter(other throughput, err error) error {
	if other.rate > t.rate {
		*t = other
	}
	return err
}

// worker compares our worker, on its defaults, with citilinkru's.
func (b *bench) worker() error {
	ourBinary, peerBinary, err := b.buildWorkers()
	if err != nil {
		return err
	}
	for _, l := range []load{{0, 20 * time.Millisecond, 10_000}, {20 * time.Millisecond, 20 * time.Millisecond, 3000}, {0, 0, 40_000}} {
		var ours, peer throughput
		for range rounds { // in turns, so that both meet the same machine
			if err := errors.Join(ours.keepBetter(b.work(l, ourBinary)), peer.keepBetter(b.work(l, peerBinary))); err != nil {
				return err
			}
		}
		printRow(fmt.Sprintf("Worker, handlers of %v, round trip %v", l.handler, l.roundTrip), ours.String(), "citilinkru: "+peer.String(), ours.rate/peer.rate)
	}
	return nil
}

func (b *bench) buildWorkers() (ours, peer string, err error) {
	if ours, err = b.build("workers/taskrig", "build"); err != nil {
		return "", "", err
	}
	peer, err = b.build("workers/citilinkru", "build")
	return ours, peer, err
}

// work times a worker's process from its first request to its last completion.
func (b *bench) work(l load, binary string) (throughput, error) {
	backend := fake.New()
	defer backend.Close()
	if _, err := fillBacklog(b.ctx, engine.NewClient(fake.URL, engine.HTTPClient(&http.Client{Transport: backend})), l.tasks); err != nil {
		return throughput{}, err
	}
	started := sync.OnceValue(time.Now)
	var completed atomic.Int64
	finished := make(chan time.Duration, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		start := started()
		time.Sleep(l.roundTrip)
		backend.ServeHTTP(w, r)
		if strings.HasSuffix(r.URL.Path, "/complete") && completed.Add(1) == int64(l.tasks) {
			finished <- time.Since(start)
		}
	}))
	defer server.Close()

	ctx, stop := context.WithTimeout(b.ctx, time.Minute)
	defer stop()
	process := exec.CommandContext(ctx, binary, "-handler", l.handler.String(), server.URL+"/engine-rest")
	process.Stderr = os.Stderr
	if err := process.Start(); err != nil {
		return throughput{}, err
	}
	var took time.Duration
	select {
	case took = <-finished:
	case <-ctx.Done():
	}
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.Process.Pid))
	stop()
	_ = process.Wait() // killed
	if took == 0 {
		return throughput{}, fmt.Errorf("%s completed only %d of %d tasks", binary, completed.Load(), l.tasks)
	}
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	peakKiB, err := metric(peak, "kB")
	cpu := process.ProcessState.UserTime() + process.ProcessState.SystemTime()
	return throughput{float64(l.tasks) / took.Seconds(), cpu / time.Duration(l.tasks), peakKiB / 1024}, err
}
