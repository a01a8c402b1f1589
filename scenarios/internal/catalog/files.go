// Package catalog knows a scenario's models: it reads their files, and answers
// questions about their elements.
package catalog

import (
	"errors"
	"io/fs"
	"sync"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/bpmnfile"
)

// A File is a model, ready to deploy. Scenarios share it.
type File struct {
	engine.Resource
	Model *bpmn.Model
	saved string // the file as it was read
}

// prepared holds the latest *File of each path, so that a file is parsed once
// but an edit is never missed.
var prepared sync.Map

// Load reads the models that the patterns name, from fsys or, if it is nil, from disk.
func Load(fsys fs.FS, patterns []string) ([]*File, error) {
	if len(patterns) == 0 {
		return nil, errors.New(`name at least one file, or "." for all`)
	}
	found, err := bpmnfile.Find(fsys, patterns...)
	if err != nil {
		return nil, err
	}
	files := make([]*File, len(found))
	for i, f := range found {
		if known, ok := prepared.Load(f.Path); ok && known.(*File).saved == string(f.Data) {
			files[i] = known.(*File)
			continue
		}
		if files[i], err = prepare(f); err != nil {
			return nil, err
		}
		prepared.Store(f.Path, files[i])
	}
	return files, nil
}

func prepare(file bpmnfile.File) (*File, error) {
	ready, err := bpmnfile.Prepare(file)
	if err != nil {
		return nil, err
	}
	return &File{Resource: engine.Resource{Name: ready.ResourceName(), Content: ready.Data}, Model: ready.Model, saved: string(file.Data)}, nil
}
