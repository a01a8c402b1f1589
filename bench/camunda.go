package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/testcontainers/testcontainers-go"

	"github.com/taskrig/taskrig/e2e"
	"github.com/taskrig/taskrig/engine"
)

// onCamunda calls use with the address of a real engine.
func (b *bench) onCamunda(use func(url string) error) error {
	if b.camunda != "" {
		return use(b.camunda)
	}
	img, err := e2e.ChosenImage()
	if err != nil {
		return err
	}
	container, err := e2e.Run(b.ctx, cmp.Or(img, e2e.CamundaImage))
	defer testcontainers.TerminateContainer(container) //nolint:errcheck // the figures stand regardless
	if err != nil {
		return err
	}
	url, err := container.URL(b.ctx)
	if err != nil {
		return err
	}
	return use(url)
}

// realWorker compares the two workers where the engine is what holds them back.
func (b *bench) realWorker() error {
	ours, peer, err := b.buildWorkers()
	if err != nil {
		return err
	}
	return b.onCamunda(func(url string) error {
		rates, err := inTurns(slices.Max, // the first rounds only warm the JVM
			func() (float64, error) { return b.workOnCamunda(url, ours) },
			func() (float64, error) { return b.workOnCamunda(url, peer) })
		if err == nil {
			printRates("Worker on real Camunda", rates[0], "citilinkru", rates[1])
		}
		return err
	})
}

// workOnCamunda stops the worker short of the backlog's end. A poll that it left parked would take tasks of the next round.
func (b *bench) workOnCamunda(url, binary string) (float64, error) {
	const tasks, spare = 4000, 600
	ctx, stop := context.WithTimeout(b.ctx, 5*time.Minute)
	defer stop()
	client := engine.NewClient(url)
	deploymentID, err := fillBacklog(ctx, client, tasks)
	if err != nil {
		return 0, err
	}
	process, start := exec.CommandContext(ctx, binary, url), time.Now()
	process.Stderr = os.Stderr
	if err := process.Start(); err != nil {
		return 0, err
	}
	left := tasks
	for left > spare && err == nil {
		time.Sleep(100 * time.Millisecond)
		left, err = countTasks(ctx, url)
	}
	rate := float64(tasks-left) / time.Since(start).Seconds()
	stop()
	_ = process.Wait()      // killed
	time.Sleep(time.Second) // for the engine to finish its last requests
	return rate, errors.Join(err, client.DeleteDeployment(b.ctx, deploymentID))
}

func countTasks(ctx context.Context, url string) (int, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url+"/external-task/count?topicName=work", nil)
	if err != nil {
		return 0, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return 0, fmt.Errorf("counting tasks: %s", response.Status)
	}
	var answer struct{ Count int }
	err = json.NewDecoder(response.Body).Decode(&answer)
	return answer.Count, err
}
