package report

import (
	"cmp"
	"crypto/rand"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
)

// PathVariable is the environment variable that asks for a report and says where to write it.
const PathVariable = "TASKRIG_REPORT"

// suite is this test binary's share of the report.
var suite struct {
	measured atomic.Bool
	mutex    sync.Mutex
	file     *file
}

// A test may change directory, so the suite's own is noted before any runs.
var suiteDirectory, _ = os.Getwd()

// The variable is first read during a test, where go test notes it for its cache.
var requestedPath = sync.OnceValue(func() string { return os.Getenv(PathVariable) })

// Wanted reports whether scenarios should be given to [Add].
func Wanted() bool { return suite.measured.Load() || requestedPath() != "" }

// WantCoverage makes [Wanted] true even without a report, for a later [Measure].
func WantCoverage() { suite.measured.Store(true) }

// Add records a finished scenario. It is safe for concurrent use.
func Add(s Scenario) error {
	return withFile(func(f *file) error { return f.add(s) })
}

// Measure returns the coverage of this run of the suite, over all of its processes.
func Measure() (coverage Coverage, err error) {
	err = withFile(func(f *file) error {
		records, err := f.records()
		coverage = measure(records)
		return err
	})
	return coverage, err
}

// Discard removes the temporary file that a suite without a report was measured in.
func Discard() error {
	if requestedPath() != "" {
		return nil
	}
	return withFile(func(f *file) error {
		suite.file = nil
		return os.Remove(f.path)
	})
}

func withFile(use func(*file) error) (err error) {
	suite.mutex.Lock()
	defer suite.mutex.Unlock()
	if suite.file == nil {
		from := origin{Suite: shortDigest([]byte(suiteDirectory)), Run: runID()}
		path := cmp.Or(requestedPath(), filepath.Join(os.TempDir(), "taskrig-"+from.Suite+from.Run+".html"))
		if !filepath.IsAbs(path) {
			path = filepath.Join(suiteDirectory, path)
		}
		suite.file, err = join(path, filepath.Base(suiteDirectory), from)
	}
	if err == nil {
		err = use(suite.file)
	}
	if err != nil {
		return fmt.Errorf("taskrig report: %w", err)
	}
	return nil
}

// runID is the same in all processes of one `ginkgo -p` run, which share a
// parent and its server, and is otherwise unique.
func runID() string {
	if server := flag.Lookup("ginkgo.parallel.host"); server != nil && server.Value.String() != "" {
		return shortDigest(fmt.Append(nil, server.Value, os.Getppid()))
	}
	return shortDigest([]byte(rand.Text()))
}
