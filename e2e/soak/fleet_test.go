package soak_test

import (
	"context"
	"io"
	"log"
	"log/slog"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/worker"
)

// With these set, the test binary is a worker process.
const (
	childURL     = "TASKRIG_SOAK_CHILD_URL"
	childJournal = "TASKRIG_SOAK_CHILD_JOURNAL"
)

const (
	maxHandlerTime = 300 * time.Millisecond
	meanKillGap    = 4 * time.Second
)

// runChild works with default settings until its input is closed, which also
// ends it if the test dies.
func runChild(url, journalPath string) {
	journal, err := os.OpenFile(journalPath, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		log.Fatal(err)
	}
	defer journal.Close()
	name := os.Args[1]
	w := worker.New(engine.NewClient(url), worker.Logger(slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError}))))
	w.Handle("work", func(_ context.Context, task *worker.Task) error {
		write(journal, entry{Process: name, Task: task.ID})
		time.Sleep(rand.N(maxHandlerTime))
		task.Set("lastDone", task.ActivityID) // one variable for all branches, for more conflicts
		return nil
	})
	w.Observe(func(r worker.Report) {
		write(journal, entry{Process: name, Task: r.TaskID, Outcome: r.Outcome, Resends: r.Resends})
	})
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		defer stop()
		_, _ = io.Copy(io.Discard, os.Stdin) // an error ends it just as well
	}()
	if err := w.Run(ctx); err != nil {
		panic(err)
	}
}

// A fleet keeps a number of worker processes alive.
type fleet struct {
	t                *testing.T
	url, journalPath string
	live             [processes]child
	started          int
	killed           map[string]time.Time // by name
}

type child struct {
	name    string
	command *exec.Cmd
	input   io.Closer
}

func startFleet(t *testing.T, url, journalPath string) *fleet {
	f := &fleet{t: t, url: url, journalPath: journalPath, killed: map[string]time.Time{}}
	t.Cleanup(func() {
		for _, c := range f.live {
			if c.command != nil {
				_ = c.command.Wait() // the test's context has killed it, unless it had ended
			}
		}
	})
	for i := range f.live {
		f.start(i)
	}
	return f
}

func (f *fleet) start(i int) {
	g := NewWithT(f.t)
	f.started++
	name := strconv.Itoa(f.started)
	command := exec.CommandContext(f.t.Context(), os.Args[0], name)
	command.Env = append(os.Environ(), childURL+"="+f.url, childJournal+"="+f.journalPath)
	command.Stderr = os.Stderr
	input, err := command.StdinPipe()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(command.Start()).To(Succeed())
	f.live[i] = child{name, command, input}
}

// killAtRandom is called once in each startInterval.
func (f *fleet) killAtRandom() {
	if rand.N(meanKillGap) >= startInterval {
		return
	}
	g, i := NewWithT(f.t), rand.N(processes)
	victim := f.live[i]
	f.killed[victim.name] = time.Now()
	g.Expect(victim.command.Process.Kill()).To(Succeed())
	g.Expect(victim.command.Wait()).To(HaveOccurred())
	f.start(i)
}

func (f *fleet) stop() {
	g := NewWithT(f.t)
	for _, c := range f.live {
		g.Expect(c.input.Close()).To(Succeed())
		g.Expect(c.command.Wait()).To(Succeed())
	}
}
