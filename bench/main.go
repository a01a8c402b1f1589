// Bench measures taskrig and its peers side by side, and prints a Markdown table.
//
//	go -C bench run .
//
// It needs Java 17 and Maven for the embedded engine, and Docker for the real
// one unless -camunda names an engine to load. It runs on Linux.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
)

// A bench is one run.
type bench struct {
	ctx     context.Context
	scratch string
	camunda string
}

type comparison struct {
	name string
	run  func(*bench) error
}

var comparisons = []comparison{
	{"scenario", (*bench).scenario},
	{"core", (*bench).core},
	{"serve", (*bench).serve},
	{"worker", (*bench).worker},
	{"real", (*bench).realWorker},
	{"loop", (*bench).loop},
}

func main() {
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run() error {
	only := flag.String("only", "scenario,core,serve,worker,real,loop", "the comparisons to make")
	camunda := flag.String("camunda", "", "the REST API of a real engine that serves nothing else; the default starts a container")
	flag.Parse()
	var chosen []comparison
	for name := range strings.SplitSeq(*only, ",") {
		i := slices.IndexFunc(comparisons, func(c comparison) bool { return c.name == name })
		if i < 0 {
			return fmt.Errorf("no comparison is named %q", name)
		}
		chosen = append(chosen, comparisons[i])
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	scratch, err := os.MkdirTemp("", "taskrig-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	fmt.Println("| Work | taskrig | Peer | Ratio |\n|---|---|---|---|")
	for _, c := range chosen {
		if err := c.run(&bench{ctx, scratch, *camunda}); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
	}
	return nil
}

func printRow(work, ours, peer string, ratio float64) {
	fmt.Printf("| %s | %s | %s | %.2fx |\n", work, ours, peer, ratio)
}

func printRates(work string, ours float64, peerName string, peer float64) {
	printRow(work, fmt.Sprintf("%.0f/s", ours), fmt.Sprintf("%s: %.0f/s", peerName, peer), ours/peer)
}

// output runs a command in dir and returns what it prints.
func (b *bench) output(dir, name string, args ...string) (string, error) {
	command := exec.CommandContext(b.ctx, name, args...)
	command.Dir, command.Stderr = dir, os.Stderr
	command.Env = append(command.Environ(), "TASKRIG_ENGINE=") // it chooses the peer's image, not our engine
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", command, err, out)
	}
	return string(out), nil
}

// build compiles the package in dir with a go command, such as "build", and returns the binary.
func (b *bench) build(dir string, goCommand ...string) (string, error) {
	binary := filepath.Join(b.scratch, strings.NewReplacer(".", "", "/", "-").Replace("bin/"+dir))
	_, err := b.output(dir, "go", append(goCommand, "-o", binary, ".")...)
	return binary, err
}
