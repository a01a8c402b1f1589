package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

const mailExample = "../examples/mail"

// scenario compares the mail example's lasting outage with the same steps on embedded Camunda.
func (b *bench) scenario() error {
	specs, err := b.build(mailExample, "test", "-c")
	if err != nil {
		return err
	}
	classpath, err := b.buildJavaPeer()
	if err != nil {
		return err
	}
	model := filepath.Join(mailExample, "mail.bpmn")

	warm, stop, err := b.warmJVM("-XX:+UseSerialGC", "-Xms1g", "-cp", classpath, "Scenario", model, "30")
	if err != nil {
		return err
	}
	times, err := inTurns(slices.Min, b.goBenchmark(mailExample, specs, "^BenchmarkLastingOutage$", "ns/op"), warm)
	if stop(); err != nil {
		return err
	}
	ours, peer := times[0], times[1]
	printRow("One whole scenario", fmt.Sprintf("%.0f µs", ours/1e3), fmt.Sprintf("embedded Camunda: %.0f µs", peer/1e3), peer/ours)

	// The first launch writes the class archive that the later ones start from.
	archive := filepath.Join(b.scratch, "classes.jsa")
	quick := []string{"-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xlog:disable", "-cp", classpath, "Scenario", model, "0"}
	if _, err := b.output(".", "java", append([]string{"-XX:ArchiveClassesAtExit=" + archive}, quick...)...); err != nil {
		return err
	}
	times, err = inTurns(slices.Min, b.launch(mailExample, specs, "-test.run=^TestLastingOutage$"),
		b.launch(".", "java", append([]string{"-XX:SharedArchiveFile=" + archive}, quick...)...))
	if err != nil {
		return err
	}
	ours, peer = times[0], times[1]
	printRow("Launch to the first passed scenario", fmt.Sprintf("%.1f ms", ours*1e3), fmt.Sprintf("the JVM: %.0f ms", peer*1e3), peer/ours)
	return nil
}

// warmJVM starts the peer and waits until it is warm. It then idles, but for the rounds that are asked of it.
func (b *bench) warmJVM(args ...string) (round measure, stop func(), err error) {
	jvm := exec.CommandContext(b.ctx, "java", args...)
	jvm.Stderr = os.Stderr
	requests, inErr := jvm.StdinPipe()
	output, outErr := jvm.StdoutPipe()
	if err := errors.Join(inErr, outErr, jvm.Start()); err != nil {
		return nil, nil, err
	}
	answers := bufio.NewReader(output)
	round = func() (float64, error) {
		_, _ = fmt.Fprintln(requests) // if it has gone, so has its answer
		answer, _ := answers.ReadString('\n')
		return metric(answer, "ns/op")
	}
	stop = func() {
		requests.Close()
		_ = jvm.Wait() // its rounds have told of any failure
	}
	if _, err := round(); err != nil {
		stop()
		return nil, nil, err
	}
	return round, stop, nil
}

// launch measures a command's time from start to exit, in seconds.
func (b *bench) launch(dir, name string, args ...string) measure {
	return func() (float64, error) {
		start := time.Now()
		_, err := b.output(dir, name, args...)
		return time.Since(start).Seconds(), err
	}
}

func (b *bench) buildJavaPeer() (classpath string, err error) {
	lib, classes := filepath.Join(b.scratch, "lib"), filepath.Join(b.scratch, "classes")
	classpath = filepath.Join(lib, "*")
	if err := os.Mkdir(classes, 0o755); err != nil {
		return "", err
	}
	for _, command := range [][]string{
		{"mvn", "-q", "-B", "dependency:copy-dependencies", "-DoutputDirectory=" + lib},
		{"javac", "-proc:none", "-cp", classpath, "-d", classes, "Scenario.java"},
		{"jar", "cf", filepath.Join(lib, "scenario.jar"), "-C", classes, "."}, // a class archive needs jars
	} {
		if _, err := b.output("jvm", command[0], command[1:]...); err != nil {
			return "", err
		}
	}
	return classpath, nil
}
