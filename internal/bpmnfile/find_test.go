package bpmnfile_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/taskrig/taskrig/internal/bpmnfile"
)

var project = fstest.MapFS{
	"a.bpmn": {}, "order [v2].bpmn": {}, "export.xml": {}, "docs/readme.md": {},
	"my models/b.bpmn20.xml": {}, "my models/deep/C.BPMN": {}, "my models/rules.dmn": {},
	"my models/._b.bpmn": {}, "my models/.git/d.bpmn": {}, "my models/node_modules/e.bpmn": {},
}

func paths(files []bpmnfile.File) []string {
	var paths []string
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	return paths
}

func TestFind(t *testing.T) {
	for _, c := range []struct{ patterns, want []string }{
		{[]string{"./my models/"}, []string{"my models/b.bpmn20.xml", "my models/deep/C.BPMN"}},
		{[]string{"export.xml", "order [v2].bpmn"}, []string{"export.xml", "order [v2].bpmn"}},
		{[]string{"order*", "*.bpmn"}, []string{"order [v2].bpmn", "a.bpmn"}},
		{[]string{"my models/*"}, []string{"my models/b.bpmn20.xml", "my models/deep/C.BPMN"}},
	} {
		files, err := bpmnfile.Find(project, c.patterns...)
		if got := paths(files); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%q: got %q, %v; want %q", c.patterns, got, err, c.want)
		}
	}
}

func TestFindNamesEachPatternThatYieldsNothing(t *testing.T) {
	files, err := bpmnfile.Find(project, "gone.bpmn", "docs", "a.bpmn", "x*")
	if !errors.Is(err, fs.ErrNotExist) || !slices.Equal(paths(files), []string{"a.bpmn"}) {
		t.Fatalf("got %q, %v", paths(files), err)
	}
	for _, want := range []string{"gone.bpmn", "docs: no .bpmn", "x*: no .bpmn"} {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("%q lacks %q", err, want)
		}
	}
}

func TestFindOnDisk(t *testing.T) {
	dir := t.TempDir()
	for name, size := range map[string]int64{"small.bpmn": 3, "huge.bpmn": 17 << 20} {
		if err := errors.Join(os.WriteFile(filepath.Join(dir, name), nil, 0o600), os.Truncate(filepath.Join(dir, name), size)); err != nil {
			t.Fatal(err)
		}
	}
	for _, pattern := range []string{dir, filepath.Join(dir, "*.bpmn")} {
		files, err := bpmnfile.Find(nil, pattern)
		if len(files) != 1 || len(files[0].Data) != 3 || err == nil || !strings.Contains(err.Error(), "huge.bpmn: larger than the limit of 16 MiB") {
			t.Errorf("%s: got %q, %v", pattern, paths(files), err)
		}
	}
}
