// Package bpmnfile finds model files and reads them as people save them.
package bpmnfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/taskrig/taskrig/internal/bpmn/xmltree"
)

// A File is a model as it was saved.
type File struct {
	Path string
	Data []byte
}

// IsModel reports whether Camunda would deploy a resource with this name as BPMN.
func IsModel(name string) bool {
	return strings.HasSuffix(name, ".bpmn") || strings.HasSuffix(name, ".bpmn20.xml")
}

// Find reads the models that patterns name in fsys, or on disk if fsys is nil.
// A pattern is a file of any name, a directory to search, or a glob of either.
// Searches and globs leave out hidden files and directories, and node_modules.
// Each pattern must yield a model. Files come once each, in the order of the patterns
// and then by name. With an error, Find still returns the files that it could read.
func Find(fsys fs.FS, patterns ...string) ([]File, error) {
	f := finder{fsys: fsys, seen: map[string]bool{}}
	if fsys == nil {
		f.fsys = disk{}
	}
	for _, pattern := range patterns {
		matches, failures := f.matches, len(f.errs)
		f.expand(pattern)
		if f.matches == matches && len(f.errs) == failures {
			f.errs = append(f.errs, fmt.Errorf("%s: no .bpmn or .bpmn20.xml file found", pattern))
		}
	}
	return f.files, errors.Join(f.errs...)
}

type finder struct {
	fsys    fs.FS
	seen    map[string]bool
	matches int
	files   []File
	errs    []error
}

func (f *finder) expand(pattern string) {
	name := path.Clean(filepath.ToSlash(pattern))
	info, err := fs.Stat(f.fsys, name)
	switch {
	case err == nil && info.IsDir():
		f.search(name)
	case err == nil:
		f.read(name)
	case strings.ContainsAny(name, "*?["):
		matches, err := fs.Glob(f.fsys, name)
		if err != nil {
			f.errs = append(f.errs, fmt.Errorf("%s: %w", pattern, err))
		}
		for _, match := range matches {
			if !ignored(path.Base(match)) {
				f.search(match)
			}
		}
	default:
		f.errs = append(f.errs, err)
	}
}

// search reads the models at or below root.
func (f *finder) search(root string) {
	_ = fs.WalkDir(f.fsys, root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			f.errs = append(f.errs, err)
			return nil
		}
		skipped := name != root && ignored(entry.Name())
		switch {
		case entry.IsDir() && skipped:
			return fs.SkipDir
		case !entry.IsDir() && !skipped && IsModel(strings.ToLower(name)):
			f.read(name)
		}
		return nil
	})
}

func ignored(name string) bool { return strings.HasPrefix(name, ".") || name == "node_modules" }

func (f *finder) read(name string) {
	f.matches++
	if f.seen[name] {
		return
	}
	f.seen[name] = true
	data, err := readLimited(f.fsys, name)
	if err != nil {
		f.errs = append(f.errs, err)
		return
	}
	f.files = append(f.files, File{name, data})
}

func readLimited(fsys fs.FS, name string) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	data := bytes.NewBuffer(make([]byte, 0, min(info.Size(), xmltree.MaxSize)+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(file, xmltree.MaxSize+1)); err != nil {
		return nil, err
	}
	if data.Len() > xmltree.MaxSize {
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB for a model", name, xmltree.MaxSize>>20)
	}
	return data.Bytes(), nil
}

// disk is the whole file system. Unlike os.DirFS it takes absolute paths and "..".
type disk struct{}

func (disk) Open(name string) (fs.File, error)     { return os.Open(name) }
func (disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }
