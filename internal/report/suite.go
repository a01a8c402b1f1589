package report

import (
	"cmp"
	"crypto/rand"
	"errors"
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
	store    store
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
	return withStore(func(records store) error { return records.add(s) })
}

// Measure returns the coverage of this run of the suite, over all of its
// processes. Call it when they have ended: it removes their temporary file.
func Measure() (coverage Coverage, err error) {
	err = withStore(func(kept store) error {
		lines, err := kept.lines()
		if err != nil {
			return err
		}
		records, err := decode(lines)
		coverage = measure(records)
		if shared, ok := kept.(*file); ok && requestedPath() == "" {
			shared.encoder.pending.Write(lines)
			suite.store = memory{shared.encoder}
			err = errors.Join(err, os.Remove(shared.path))
		}
		return err
	})
	return coverage, err
}

func withStore(use func(store) error) (err error) {
	suite.mutex.Lock()
	defer suite.mutex.Unlock()
	if suite.store == nil {
		suite.store, err = openStore(requestedPath(), parallelRun())
	}
	if err == nil {
		err = use(suite.store)
	}
	if err != nil {
		return fmt.Errorf("taskrig report: %w", err)
	}
	return nil
}

// openStore opens the report at path. Without one it keeps only coverage, and
// that in a file only if several processes share the run.
func openStore(path, sharedRun string) (store, error) {
	e := newEncoder(origin{Suite: shortDigest([]byte(suiteDirectory)), Run: cmp.Or(sharedRun, shortDigest([]byte(rand.Text())))})
	e.coverageOnly = path == ""
	switch {
	case path == "" && sharedRun == "":
		return memory{e}, nil
	case path == "":
		path = filepath.Join(os.TempDir(), "taskrig-"+e.origin.Suite+e.origin.Run+".html")
	case !filepath.IsAbs(path):
		path = filepath.Join(suiteDirectory, path)
	}
	f, err := join(path, filepath.Base(suiteDirectory), e)
	if err != nil {
		return nil, err
	}
	return f, nil
}

// parallelRun names the `ginkgo -p` run that this process is part of, if any.
// Its processes share a parent and that one's server.
func parallelRun() string {
	if server := flag.Lookup("ginkgo.parallel.host"); server != nil && server.Value.String() != "" {
		return shortDigest(fmt.Append(nil, server.Value, os.Getppid()))
	}
	return ""
}
