package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os/exec"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/taskrig/taskrig/engine"
)

// serve compares how quickly taskrig serve and real Camunda are drained over loopback.
func (b *bench) serve() error {
	binary, err := b.build("../cmd/taskrig", "build")
	if err != nil {
		return err
	}
	rates, err := inTurns(slices.Max,
		func() (float64, error) { return b.drainServe(binary, 2000) },
		func() (float64, error) { return b.drainServe(binary, 100_000) })
	if err != nil {
		return err
	}
	peer, err := b.drainCamunda(2000)
	if err != nil {
		return err
	}
	printRates("`taskrig serve` drained, 2000 tasks", rates[0], "Camunda", peer)
	printRates("`taskrig serve` drained, 100000 tasks", rates[1], "taskrig at 2000", rates[0])
	return nil
}

func (b *bench) drainServe(binary string, n int) (float64, error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	free.Close()
	ctx, stop := context.WithTimeout(b.ctx, 5*time.Minute)
	defer stop()
	server := exec.CommandContext(ctx, binary, "serve", "--listen", free.Addr().String())
	if err := server.Start(); err != nil {
		return 0, err
	}
	defer func() {
		stop()
		_ = server.Wait() // killed
	}()
	client := engine.NewClient("http://" + free.Addr().String() + "/engine-rest")
	for _, err := client.Version(ctx); err != nil; _, err = client.Version(ctx) {
		if ctx.Err() != nil {
			return 0, err
		}
		time.Sleep(5 * time.Millisecond)
	}
	return drainRate(ctx, client, n)
}

func (b *bench) drainCamunda(n int) (rate float64, err error) {
	err = b.onCamunda(func(url string) (err error) { // the first rounds only warm the JVM
		rate, err = best(slices.Max, func() (float64, error) { return drainRate(b.ctx, engine.NewClient(url), n) })
		return err
	})
	return rate, err
}

// drainRate times fetching 50 tasks and completing each, on every connection, until n are done.
func drainRate(ctx context.Context, client *engine.Client, n int) (float64, error) {
	deploymentID, err := fillBacklog(ctx, client, n)
	if err != nil {
		return 0, err
	}
	var fetched atomic.Int64
	drainers, drainCtx := errgroup.WithContext(ctx)
	start := time.Now()
	for i := range connections {
		fetch := engine.Fetch{WorkerID: fmt.Sprint("drainer-", i), MaxTasks: 50, Topics: []engine.Topic{{Name: "work", LockDuration: time.Hour}}}
		drainers.Go(func() error {
			for fetched.Load() < int64(n) {
				tasks, err := client.FetchAndLock(drainCtx, fetch)
				if err != nil && !raced(err) {
					return err
				}
				fetched.Add(int64(len(tasks)))
				for _, task := range tasks {
					err := client.Complete(drainCtx, task.ID, engine.Completion{WorkerID: fetch.WorkerID})
					if errors.Is(err, engine.ErrConflict) {
						err = client.Complete(drainCtx, task.ID, engine.Completion{WorkerID: fetch.WorkerID})
					}
					if err != nil {
						return err
					}
				}
			}
			return nil
		})
	}
	if err := drainers.Wait(); err != nil {
		return 0, err
	}
	return float64(n) / time.Since(start).Seconds(), client.DeleteDeployment(ctx, deploymentID)
}

// raced reports how Camunda may fail a fetch that meets another request.
func raced(err error) bool {
	return errors.Is(err, engine.ErrRefused) || errors.Is(err, engine.ErrConflict)
}
