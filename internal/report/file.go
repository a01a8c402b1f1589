package report

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// A file is a page on disk that several processes write to, each under the
// file's lock. It is a whole page after every write.
type file struct {
	path    string
	encoder *encoder
}

// join opens the page at path for one run of a suite. It drops that suite's
// earlier runs and keeps the other suites.
func join(path, name string, e *encoder) (*file, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	f := &file{path: path, encoder: e}
	err := lockedfile.Transform(path, func(old []byte) ([]byte, error) {
		if len(old) > 0 && !bytes.HasPrefix(old, []byte(pageMark)) {
			return nil, fmt.Errorf("%s is not a taskrig report, so it is left alone: name another file", path)
		}
		page := pageHead()
		ofSuite, ofRun := e.origin.prefixes()
		for line := range recordLines(old) {
			if bytes.HasPrefix(line, ofRun) || !bytes.HasPrefix(line, ofSuite) {
				page = append(page, line...)
			}
		}
		return append(page, pageFoot...), nil
	})
	if err != nil {
		return nil, err
	}
	return f, f.encoder.write(record{Start: &startRecord{Name: name, Time: time.Now()}})
}

// prefixes returns how the records of the suite, and of this run of it, begin.
func (o origin) prefixes() (ofSuite, ofRun []byte) {
	return fmt.Appendf(nil, `{"suite":%q,`, o.Suite), fmt.Appendf(nil, `{"suite":%q,"run":%q,`, o.Suite, o.Run)
}

// recordLines yields a page's records. It skips one that a killed process left unfinished.
func recordLines(page []byte) iter.Seq[[]byte] {
	_, records, _ := bytes.Cut(page, []byte(recordsMark))
	return func(yield func([]byte) bool) {
		for line := range bytes.Lines(records) {
			if bytes.HasSuffix(line, []byte("}}\n")) && !yield(line) {
				return
			}
		}
	}
}

func (f *file) add(s Scenario) (err error) {
	if err := f.encoder.scenario(s); err != nil {
		return err
	}
	defer f.encoder.pending.Reset()
	page, err := lockedfile.OpenFile(f.path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, page.Close()) }()
	if _, err := page.Seek(-int64(len(pageFoot)), io.SeekEnd); err != nil {
		return err
	}
	f.encoder.pending.WriteString(pageFoot)
	_, err = page.Write(f.encoder.pending.Bytes())
	return err
}

func (f *file) lines() (lines []byte, err error) {
	page, err := lockedfile.Read(f.path)
	_, ofRun := f.encoder.origin.prefixes()
	for line := range recordLines(page) {
		if bytes.HasPrefix(line, ofRun) {
			lines = append(lines, line...)
		}
	}
	return lines, err
}
