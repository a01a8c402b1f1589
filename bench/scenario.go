package main

import (
	"fmt"
	"os"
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

	ours, err := b.goBenchmark(slices.Min, mailExample, specs, "^BenchmarkLastingOutage$", "ns/op")
	if err != nil {
		return err
	}
	output, err := b.output(".", "java", "-XX:+UseSerialGC", "-Xms1g", "-cp", classpath, "Scenario", model, "30")
	if err != nil {
		return err
	}
	peer, err := metric(output, "ns/op")
	if err != nil {
		return err
	}
	printRow("One whole scenario", fmt.Sprintf("%.0f µs", ours/1e3), fmt.Sprintf("embedded Camunda: %.0f µs", peer/1e3), peer/ours)

	if ours, err = b.launch(mailExample, specs, "-test.run=^TestLastingOutage$"); err != nil {
		return err
	}
	// The first launch writes the class archive that the later ones start from.
	archive := filepath.Join(b.scratch, "classes.jsa")
	quick := []string{"-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xlog:disable", "-cp", classpath, "Scenario", model, "0"}
	if _, err := b.output(".", "java", append([]string{"-XX:ArchiveClassesAtExit=" + archive}, quick...)...); err != nil {
		return err
	}
	if peer, err = b.launch(".", "java", append([]string{"-XX:SharedArchiveFile=" + archive}, quick...)...); err != nil {
		return err
	}
	printRow("Launch to the first passed scenario", fmt.Sprintf("%.1f ms", ours*1e3), fmt.Sprintf("the JVM: %.0f ms", peer*1e3), peer/ours)
	return nil
}

// launch is the least of a command's time from start to exit, in seconds.
func (b *bench) launch(dir, name string, args ...string) (float64, error) {
	return best(slices.Min, func() (float64, error) {
		start := time.Now()
		_, err := b.output(dir, name, args...)
		return time.Since(start).Seconds(), err
	})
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
